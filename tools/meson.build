subdir('bench')
subdir('check')

# Relative, so that an installed tree can be moved.
bindir_to_libdir = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('bindir'), get_option('prefix') / get_option('libdir'),
  check: true,
).stdout().strip()

weft_command = executable('weft',
  'cli/bench.c', 'cli/check.c', 'cli/compile.c', 'cli/devices.c', 'cli/main.c', check_runner,
  dependencies: [bench_dep, suite_dep],
  install: true,
  install_rpath: '$ORIGIN' / bindir_to_libdir,
)

if get_option('peers').allowed()
  subdir('peers')
endif
