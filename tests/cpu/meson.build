cpu_fixture = static_library('cpu_fixture', 'fixture.c', cpu_entry,
  include_directories: [public_headers, project_root],
  dependencies: cmocka,
)

foreach name : ['bits', 'device', 'edges', 'grid', 'promises', 'workers']
  test('cpu-' + name,
    executable('cpu-' + name, name + '.c',
      include_directories: [public_headers, project_root],
      link_with: [cpu_fixture, cpu_parts],
      dependencies: [cmocka, threads, libm],
    ),
    suite: 'cpu',
    timeout: 300,
  )
endforeach

# The suite has already run on the best tier. An odd number of threads cuts work unevenly.
lower_tiers = cpu_has_x86_tiers ? ['portable'] : []
if cpu_has_x86_tiers and cc.get_define('__AVX512F__', args: '-march=native') != ''
  lower_tiers += 'avx2'
endif
foreach tier : lower_tiers
  test('suite-cpu-' + tier, suite,
    args: ['cpu', '--required', cpu_sanitized ? ['--size', 'tiny'] : []],
    env: {'WEFT_CPU_TIER': tier, 'WEFT_CPU_THREADS': '3'},
    depends: plugin_targets,
    suite: 'cpu',
    timeout: 1200,
  )
endforeach

# A sanitizer would take minutes over these, and sees the same code at smaller sizes.
cpu_heavy = executable('cpu-heavy', 'heavy.c', dependencies: test_support)
if get_option('b_sanitize') == 'none'
  cpu_heavy_run = {'env': {'WEFT_CPU_THREADS': '2'}, 'depends': plugin_targets, 'suite': 'cpu', 'timeout': 300}
  test('cpu-heavy', cpu_heavy, kwargs: cpu_heavy_run)
  test('cpu-tenths', suite, args: ['cpu', '--size', 'large', '--only', 'large/sums_of_2_28'], kwargs: cpu_heavy_run)
endif
