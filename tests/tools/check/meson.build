example_sources = files('../../../examples/backend/plugin.c', '../../../examples/backend/builtins.c')
example_within = '-Dweft_backend_entry=example_entry'
planted_sources = files('planted.c', 'planted_queue.c', 'planted_work.c')
plugin_build = {'name_prefix': '', 'dependencies': [threads, libm], 'gnu_symbol_visibility': 'hidden'}

example_plugin = shared_module('example', example_sources,
  include_directories: public_headers,
  kwargs: plugin_build,
)
planted_plugin = shared_module('planted', planted_sources,
  link_with: static_library('example', example_sources, c_args: example_within, include_directories: public_headers),
  include_directories: public_headers,
  kwargs: plugin_build,
)

foreach name, class : {'usage': 'Usage', 'verdicts': 'Verdicts', 'survival': 'Survival'}
  test('check-' + name, python,
    args: [files('../test_check.py'), class],
    env: tool_environment + {
      'WEFT_COMMAND': weft_command.full_path(),
      'EXAMPLE_PLUGIN': example_plugin.full_path(),
      'PLANTED_PLUGIN': planted_plugin.full_path(),
    },
    depends: [weft_command, fixture_plugin, example_plugin, planted_plugin, plugin_targets],
    suite: 'tools',
    timeout: 300,
  )
endforeach
