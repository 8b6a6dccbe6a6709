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

# A program that links the stand-in has a libOpenCL.so.1 loaded already, and the plugin gets that one.
test('opencl-life',
  executable('opencl-life', 'life.c',
    include_directories: project_root,
    link_with: shared_library('OpenCL', 'stand_in_loader.c', include_directories: [public_headers, project_root], soversion: 1),
    dependencies: [test_support, test_sweep],
  ),
  depends: plugin_targets,
  suite: 'opencl',
  timeout: 300,
)

opencl_run = {'depends': plugin_targets, 'timeout': 1200}

test('opencl-programs',
  executable('opencl-programs', 'programs.c', include_directories: project_root, dependencies: [cmocka, weft_dep]),
  suite: 'opencl',
  kwargs: opencl_run,
)

# suite-opencl gives a device the kernels of its own shape, which without a GPU leaves these untested.
# PoCL would spend most of the time optimising them for a machine that they are not meant for.
gpu_kernels = {'WEFT_OPENCL_KERNELS': 'gpu', 'POCL_EXTRA_BUILD_FLAGS': '-cl-opt-disable'}
test('suite-opencl-gpu-kernels', suite,
  args: ['opencl', '--size', 'tiny'] + ('opencl' in get_option('required_backends') ? ['--required'] : []),
  env: gpu_kernels,
  suite: 'opencl',
  kwargs: opencl_run,
)

# In other builds, suite-opencl has run these cases.
if get_option('b_sanitize').contains('thread')
  test('opencl-threads', suite, args: ['opencl', '--only', '*thread*'], suite: 'threads', kwargs: opencl_run)
endif

opencl_order_test = executable('opencl-order', 'order.c',
  include_directories: project_root,
  link_with: opencl_parts,
  dependencies: [cmocka, threads, weft_dep],
)
test('opencl-order', opencl_order_test, suite: 'opencl', kwargs: opencl_run)

# The rest call OpenCL themselves.
if not cc.has_link_argument('-l:libOpenCL.so.1')
  subdir_done()
endif

opencl_kernels_test = executable('opencl-kernels', 'kernels.c',
  include_directories: project_root,
  link_args: '-l:libOpenCL.so.1',
  dependencies: [cmocka, weft_dep],
)
foreach size : ['1', '5', '48']
  test('opencl-groups-of-' + size, opencl_kernels_test,
    args: size,
    env: gpu_kernels + {'POCL_MAX_WORK_GROUP_SIZE': size},
    suite: 'opencl',
    kwargs: opencl_run,
  )
endforeach

opencl_native_test = executable('opencl-native', 'native_main.c', 'native_gpu.c', 'native_handles.c', 'native_memory.c',
  link_args: '-l:libOpenCL.so.1',
  dependencies: test_support,
)
# These give PoCL two devices, each of which can be cut in two.
test('opencl-native', opencl_native_test,
  env: {'POCL_DEVICES': 'pthread pthread', 'POCL_MAX_PTHREAD_COUNT': '2'},
  suite: 'opencl',
  kwargs: opencl_run,
)

# Two more drivers, where they are installed.
driver_bugs = executable('opencl-driver-bugs', 'driver_bugs.c', link_args: '-l:libOpenCL.so.1', dependencies: threads)

fs = import('fs')
# The loader reads every *.icd in the folder that it is given, and this one has no other.
if fs.is_file('/etc/OpenCL/vendors/rusticl.icd')
  rusticl_run = opencl_run + {
    'suite': 'rusticl',
    'depends': [plugin_targets, fs.copyfile('/etc/OpenCL/vendors/rusticl.icd')],
    'env': {
      'OCL_ICD_VENDORS': meson.current_build_dir() + '/',
      'RUSTICL_ENABLE': 'llvmpipe',
      'MESA_SHADER_CACHE_DIR': meson.current_build_dir() / 'mesa-cache',
    },
  }
  test('rusticl-suite', suite,
    args: ['opencl', '--size', 'tiny', '--required', suite_needs['opencl']],
    priority: 2,
    kwargs: rusticl_run,
  )
  test('rusticl-kernels', opencl_kernels_test, kwargs: rusticl_run)
  test('rusticl-long-loops',
    executable('opencl-long-loops', 'long_loops.c', include_directories: project_root, dependencies: [cmocka, weft_dep]),
    kwargs: rusticl_run,
  )
  test('rusticl-bugs', driver_bugs,
    args: ['22.3.', 'struct-index', 'percent', 'nan-to-int', 'fma-zero', 'long-loop'],
    kwargs: rusticl_run,
  )
endif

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

# An atomic on floats starts with a plain read, as its first guess, which the race detector would report.
small_limits = {'WEFT_OPENCL_KERNELS': 'gpu', 'OCLGRIND_MAX_WGSIZE': '48', 'OCLGRIND_LOCAL_MEM_SIZE': '1024'}
foreach name, settings : {'suite': ['--except', '1'], 'atomics': ['--only', '0']}
  test('oclgrind-small-limits-' + name, under_oclgrind,
    args: [oclgrind.full_path(), suite, 'opencl', '--size', 'tiny', settings[0], 'expression-body/*atomic'],
    env: small_limits + {'OCLGRIND_DATA_RACES': settings[1]},
    suite: 'oclgrind',
    priority: 1,
    kwargs: opencl_run,
  )
endforeach

test('oclgrind-native', under_oclgrind,
  args: [oclgrind.full_path(), opencl_native_test, '--memory'],
  env: {'WEFT_OPENCL_KERNELS': 'gpu'},
  suite: 'oclgrind',
  kwargs: opencl_run,
)
test('oclgrind-order', under_oclgrind,
  args: [oclgrind.full_path(), opencl_order_test, '4'],
  suite: 'oclgrind',
  kwargs: opencl_run,
)
test('oclgrind-bugs', under_oclgrind,
  args: [oclgrind.full_path(), driver_bugs, '21.10', 'printf-result', 'nan-to-int', 'round-up', 'threads'],
  suite: 'oclgrind',
  kwargs: opencl_run,
)
