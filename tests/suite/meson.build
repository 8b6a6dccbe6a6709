suite = executable('weft-suite', 'main.c', dependencies: [suite_dep, test_checks])

# What a backend has on every machine that has a device for it.
suite_needs = {'cuda': ['--needs', 'ptx'], 'opencl': ['--needs', 'opencl-c,expressions']}

# A sanitizer cannot see into OpenCL's kernels, which are where larger cases spend their time.
suite_sizes = get_option('b_sanitize') == 'none' ? {} : {'opencl': ['--size', 'tiny']}

foreach name : plugins.keys()
  test('suite-' + name, suite,
    args: [
      name, suite_needs.get(name, []), suite_sizes.get(name, []),
      name in get_option('required_backends') ? ['--required'] : [],
    ],
    depends: plugin_targets,
    suite: name,
    timeout: 1200,
  )
endforeach
