releases = import('fs').read('releases.txt').split()

foreach release : releases
  frozen = include_directories('releases' / release)
  old_program = executable('program-' + release, 'program.c', include_directories: frozen, link_with: libweft)
  foreach backend : plugins.keys()
    required = backend in get_option('required_backends') ? ['--required'] : []
    test('program of @0@ on @1@'.format(release, backend), python,
      args: [files('../tools/on_backend.py'), required, weft_command, backend, old_program],
      depends: plugin_targets,
      suite: 'abi',
      timeout: 120,
    )
  endforeach

  # With no fault planted, this is the example backend with queues and events added.
  old_plugin = shared_module('plugin-' + release, planted_sources,
    link_with: static_library('example-' + release, example_sources,
      c_args: example_within,
      include_directories: frozen,
    ),
    include_directories: frozen,
    kwargs: plugin_build,
  )
  test('plugin of ' + release, weft_command,
    args: ['check', '--plugin', old_plugin, '--size', 'tiny'],
    depends: plugin_targets,
    suite: 'abi',
    timeout: 120,
  )
  # Unlike weft check, this fails if a built-in has become unsupported.
  test('program and plugin of ' + release, old_program,
    env: {'WEFT_BACKEND_PATH': meson.current_build_dir(), 'WEFT_DEVICE': 'planted'},
    depends: old_plugin,
    suite: 'abi',
  )

  test('abidiff from ' + release, python,
    args: [
      files('compare.py'), meson.current_source_dir() / 'releases' / release,
      meson.project_source_root() / 'include', libweft,
    ],
    suite: 'abi',
    timeout: 120,
  )
endforeach

test('abidiff can fail', python,
  args: [files('test_compare.py'), meson.current_source_dir() / 'releases' / releases[0], libweft],
  suite: 'abi',
  timeout: 300,
)
