traced_program = executable('traced-program', 'program.c', dependencies: test_support)
trace_environment = {
  'PROGRAM': traced_program.full_path(),
  'SUITE': suite.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

if 'cpu' in plugins
  test('trace', python,
    args: [files('test_trace.py'), 'Trace', 'Log'],
    env: trace_environment + {'WEFT_BACKEND_PATH': test_plugin_folder},
    depends: [traced_program, suite, test_plugins, plugin_targets],
    suite: 'core',
    timeout: 120,
  )
endif

foreach backend : ['opencl', 'cuda']
  test('trace on ' + backend, python,
    args: [
      files('../tools/on_backend.py'), backend in get_option('required_backends') ? ['--required'] : [],
      '--needs', 'opencl_c', weft_command, backend, python.full_path(), files('test_trace.py'), 'OnADriver',
    ],
    env: trace_environment,
    depends: [traced_program, plugin_targets],
    suite: backend,
    timeout: 300,
  )
endforeach
