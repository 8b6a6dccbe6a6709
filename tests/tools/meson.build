foreach name : ['verify', 'verify_product', 'verify_vectors']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [bench_dep, cmocka]),
    suite: 'tools',
    timeout: 120,
  )
endforeach

python = find_program('python3')
fixture_plugin = shared_module('fixture', 'fixture_plugin.c',
  name_prefix: '',
  include_directories: public_headers,
)
tool_environment = {
  'FIXTURE_PLUGIN': fixture_plugin.full_path(),
  'CHART': meson.project_source_root() / 'tools/chart.py',
  'PYTHONDONTWRITEBYTECODE': '1',
}

test('command', python,
  args: files('test_command.py'),
  env: tool_environment + {
    'WEFT_COMMAND': weft_command.full_path(),
    'PROJECT_VERSION': meson.project_version(),
  },
  depends: [weft_command, fixture_plugin, plugin_targets],
  suite: 'tools',
  timeout: 120,
)

subdir('check')

if 'cuda' in plugins
  # One test for each compiler, so that a missing one shows as a skip.
  foreach name, classes : {'usage': 'WithNoCompiler', 'opencl-c': ['OpenclC', 'Output'], 'cuda-c': 'CudaC'}
    test('compile-' + name, python,
      args: [files('test_compile.py'), classes],
      env: tool_environment + {'WEFT_COMMAND': weft_command.full_path()},
      depends: [weft_command, fixture_plugin, plugin_targets],
      suite: 'tools',
      timeout: 300,
    )
  endforeach
endif

foreach name : ['chart', 'curves']
  test(name, python,
    args: files('test_@0@.py'.format(name)),
    env: tool_environment,
    depends: fixture_plugin,
    suite: 'tools',
    timeout: 120,
  )
endforeach

if get_option('peers').allowed()
  test_inputs = executable('test_inputs',
    'test_inputs.c', '../../tools/peers/distribution.c', '../../tools/peers/draw.c',
    dependencies: [bench_dep, cmocka],
  )
  test('inputs', test_inputs, suite: 'tools')

  test_trial = executable('test_trial',
    'test_trial.c', '../../tools/peers/by_hand.c', '../../tools/peers/cpu/operands.c',
    dependencies: [bench_dep, cmocka],
  )
  test('trial', test_trial, suite: 'tools')

  idle_peer = shared_module('idle_peer', 'idle_peer.c', '../../tools/peers/cpu/operands.c',
    include_directories: [public_headers, project_root],
  )
  foreach name : ['peers', 'products', 'sizes', 'kernels']
    test(name, python,
      args: files('test_@0@.py'.format(name)),
      env: tool_environment + {
        'WEFT_PEERS': weft_peers.full_path(),
        'WEFT_COMMAND': weft_command.full_path(),
        'IDLE_PEER': idle_peer.full_path(),
        'BUILD_ROOT': meson.project_build_root(),
      },
      depends: [weft_peers, weft_command, fixture_plugin, idle_peer, plugin_targets],
      suite: 'tools',
      timeout: 120,
    )
  endforeach
endif

# Each is what the program needs of a device, and its command.
programs = {'bench': [[], [weft_command, 'bench', '--quick']]}
foreach name, example : get_option('examples') ? examples : {}
  needs = name in example_needs ? ['--needs', example_needs[name]] : []
  programs += {'example ' + name: [needs, example]}
endforeach
foreach backend : ['cpu', 'opencl', 'cuda']
  required = backend in get_option('required_backends') ? ['--required'] : []
  foreach name, program : programs
    test('@0@ on @1@'.format(name, backend), python,
      args: [files('on_backend.py'), required, program[0], weft_command, backend, program[1]],
      depends: plugin_targets,
      suite: 'tools',
      timeout: 300,
    )
  endforeach
endforeach
