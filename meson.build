project('weft', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wshadow', '-Wconversion', '-Wno-sign-conversion', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
  ),
  language: 'c',
)

public_headers = include_directories('include')
project_root = include_directories('.')
threads = dependency('threads')
libm = cc.find_library('m', required: false)
libdl = dependency('dl')
embed = find_program('tools/embed.py')

subdir('core')

# Defined here, so that it lands beside weft-backends/ in the build tree as it does when installed.
# Plugins keep pointers into it and are never unloaded, so it is not either.
libweft = shared_library('weft', core_sources, core_embedded,
  c_args: '-DWEFT_VERSION="@0@"'.format(meson.project_version()),
  include_directories: [public_headers, project_root],
  dependencies: [threads, libdl],
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
weft_dep = declare_dependency(link_with: libweft, include_directories: public_headers)
meson.override_dependency('weft', weft_dep)
install_subdir('include/weft', install_dir: get_option('includedir'))
import('pkgconfig').generate(libweft, description: 'GPU computing on CUDA, OpenCL and CPUs through one API')

subdir('backends')
subdir('tools')
if get_option('examples')
  subdir('examples')
endif

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
