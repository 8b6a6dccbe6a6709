project('weft', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=3', 'pkgconfig.relocatable=true',
  ],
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
subdir('backends')

soversion = 0
# Defined here, so that it lands beside weft-backends/ in the build tree as it does when installed.
# Plugins keep pointers into it and are never unloaded, so it is not either.
libweft = shared_library('weft', core_sources, core_embedded,
  c_args: '-DWEFT_VERSION="@0@"'.format(meson.project_version()),
  include_directories: [public_headers, project_root],
  dependencies: [threads, libdl],
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  # A parent project that builds only its own program needs the plugins too.
  link_depends: meson.is_subproject() ? plugin_targets : [],
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)
weft_dep = declare_dependency(link_with: libweft, include_directories: public_headers)
meson.override_dependency('weft', weft_dep)
install_subdir('include/weft', install_dir: get_option('includedir'))
install_man('docs/weft.1')

subdir('packaging')
subdir('tools')
meson.override_find_program('weft', weft_command)

if meson.is_subproject() and not get_option('tests').enabled()
  subdir_done()
endif

if get_option('examples')
  subdir('examples')
endif

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
  subdir('tests/docs')
endif
