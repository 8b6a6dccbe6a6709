# The plugin's own parts, against a stand-in driver.
opencl_parts = static_library('opencl-parts', opencl_sources, opencl_embedded, 'stand_in_host.c', 'stand_in_loader.c',
  include_directories: [public_headers, project_root],
  dependencies: threads,
)
foreach name : ['discover', 'driver', 'plan', 'signature', 'user']
  test('opencl-' + name,
    executable('opencl-' + name, name + '.c',
      include_directories: project_root,
      link_with: opencl_parts,
      dependencies: [cmocka, threads, weft_dep],
    ),
    suite: 'opencl',
  )
endforeach

opencl_kernels_test = executable('opencl-kernels', 'kernels.c',
  include_directories: project_root,
  dependencies: [cmocka, weft_dep],
)
opencl_run = {'depends': plugin_targets, 'timeout': 1200}

test('opencl-programs',
  executable('opencl-programs', 'programs.c', include_directories: project_root, dependencies: [cmocka, weft_dep]),
  suite: 'opencl',
  kwargs: opencl_run,
)

# suite-opencl gives a device the kernels of its own shape, which without a GPU leaves these untested.
test('suite-opencl-gpu-kernels', suite,
  args: ['opencl', '--size', 'tiny'] + ('opencl' in get_option('required_backends') ? ['--required'] : []),
  env: {'WEFT_OPENCL_KERNELS': 'gpu'},
  suite: 'opencl',
  kwargs: opencl_run,
)
foreach size : ['1', '5', '48']
  test('opencl-groups-of-' + size, opencl_kernels_test,
    args: size,
    env: {'WEFT_OPENCL_KERNELS': 'gpu', 'POCL_MAX_WORK_GROUP_SIZE': size},
    suite: 'opencl',
    kwargs: opencl_run,
  )
endforeach

opencl_order_test = executable('opencl-order', 'order.c',
  include_directories: project_root,
  link_with: opencl_parts,
  dependencies: [cmocka, threads, weft_dep],
)
test('opencl-order', opencl_order_test, suite: 'opencl', kwargs: opencl_run)

oclgrind = find_program('oclgrind', required: false)
if not oclgrind.found()
  subdir_done()
endif
under_oclgrind = find_program('under_oclgrind')

foreach name, settings : {
  'cpu': {'WEFT_OPENCL_KERNELS': 'cpu', 'OCLGRIND_COMPUTE_UNITS': '2'},
  'gpu': {'WEFT_OPENCL_KERNELS': 'gpu'},
  'gpu-groups-of-5': {'WEFT_OPENCL_KERNELS': 'gpu', 'OCLGRIND_MAX_WGSIZE': '5'},
  'gpu-1k-local': {'WEFT_OPENCL_KERNELS': 'gpu', 'OCLGRIND_LOCAL_MEM_SIZE': '1024'},
}
  test('oclgrind-' + name, under_oclgrind,
    args: [oclgrind.full_path(), opencl_kernels_test],
    env: settings,
    suite: 'oclgrind',
    kwargs: opencl_run,
  )
endforeach

foreach shape : ['cpu', 'gpu']
  foreach subject : ['copy', 'convert', 'add', 'scan', 'reduce', 'matmul', 'gemm', 'half', 'cl-launch', 'expression-for',
    'expression-aggregate']
    test('oclgrind-@0@-@1@'.format(shape, subject), under_oclgrind,
      args: [oclgrind.full_path(), suite, 'opencl', '--size', 'tiny', '--only', subject + '/'],
      env: {'WEFT_OPENCL_KERNELS': shape},
      suite: 'oclgrind',
      kwargs: opencl_run,
    )
  endforeach
endforeach
