suite = executable('weft-suite', 'main.c', dependencies: [suite_dep, test_checks])

# What a backend has on every machine that has a device for it.
suite_needs = {'cuda': ['--needs', 'ptx'], 'opencl': ['--needs', 'opencl-c,expressions']}

foreach name : plugins.keys()
  test('suite-' + name, suite,
    args: [name] + suite_needs.get(name, []) + (name in get_option('required_backends') ? ['--required'] : []),
    depends: plugin_targets,
    suite: name,
    timeout: 1200,
  )
endforeach
