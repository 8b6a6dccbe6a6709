test('manual', find_program('test_manual.py'), args: weft_command, suite: 'docs')

# The pages' commands, run word for word, use the examples and cannot link a sanitized library.
if get_option('b_sanitize') != 'none' or not get_option('examples')
  subdir_done()
endif

example_targets = []
foreach name, example : examples
  example_targets += example
endforeach

docs_test = {'depends': [weft_command, plugin_targets, example_targets], 'timeout': 300}
foreach name : plugins.keys()
  test('docs-' + name, find_program('check.py'),
    args: [meson.project_build_root(), name] + (name in get_option('required_backends') ? ['--required'] : []),
    suite: [name, 'docs'],
    kwargs: docs_test,
  )
endforeach
if 'cpu' in plugins
  test('docs-faults', find_program('test_check.py'), args: meson.project_build_root(), suite: 'docs', kwargs: docs_test)
endif
