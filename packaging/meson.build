# What other builds find an installed Weft by.
import('pkgconfig').generate(libweft, description: 'GPU computing on CUDA, OpenCL and CPUs through one API')

libdir_to_includedir = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', get_option('prefix') / get_option('libdir'), get_option('prefix') / get_option('includedir'),
  check: true,
).stdout().strip()

foreach file : ['weft-config.cmake', 'weft-config-version.cmake']
  configure_file(
    input: file + '.in',
    output: file,
    format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'SOVERSION': soversion,
      'POINTER_BYTES': cc.sizeof('void *'),
      'LIBDIR_TO_INCLUDEDIR': libdir_to_includedir,
    },
    install_dir: get_option('libdir') / 'cmake' / 'weft',
  )
endforeach
