native_plugin = shared_module('native', 'native.c',
  name_prefix: '',
  c_args: '-DASYNC_PATH="@0@"'.format(test_plugin_folder / 'async.so'),
  dependencies: [test_headers, threads, libdl],
  gnu_symbol_visibility: 'hidden',
)

if 'cpu' in plugins
  test('interop',
    executable('weft-interop-tests', 'main.c', 'device.c', 'host.c', 'lent.c', 'reliance.c', 'wrapped.c',
      '../core/rig.c', '../core/scenario.c',
      c_args: [
        '-DPLUGIN_FOLDER="@0@"'.format(test_plugin_folder),
        '-DNATIVE_PATH="@0@"'.format(native_plugin.full_path()),
        '-DCPU_PATH="@0@"'.format(meson.project_build_root() / 'backends' / 'cpu.so'),
      ],
      include_directories: '../core',
      link_with: libweft_alone,
      dependencies: [test_checks, libdl],
    ),
    depends: [native_plugin, test_plugins, plugin_targets],
    suite: 'core',
  )
endif
