# A program that links the stand-in has a libcuda.so.1 loaded already, and the plugin gets that one.
cuda_stand_in = shared_library('cuda', 'stand_in.c', 'stand_in_image.c', 'stand_in_memory.c',
  include_directories: project_root,
  soversion: 1,
  # Like a real driver, it is out of TSan's sight.
  override_options: get_option('b_sanitize').contains('thread') ? ['b_sanitize=none'] : [],
)

cuda_stand_in_nvrtc = shared_module('stand-in-nvrtc', 'stand_in_nvrtc.c',
  name_prefix: '',
  include_directories: project_root,
  link_with: cuda_stand_in,
)

cuda_rig = files('main.c', 'programs.c')
cuda_rig_build = {
  'c_args': [
    '-DCUDA_TESTS="@0@"'.format(meson.current_source_dir()),
    '-DSTAND_IN_NVRTC="@0@"'.format(cuda_stand_in_nvrtc.full_path()),
  ],
  'include_directories': project_root,
  'link_with': cuda_stand_in,
}
cuda_rig_run = {'depends': [plugin_targets, cuda_stand_in_nvrtc], 'timeout': 300}

if 'cpu' in plugins
  test('cuda-with-stand-in-driver',
    executable('cuda-stand-in', cuda_rig, 'subjects.c', 'failure.c', 'launch.c', 'loading.c', 'product.c',
      'cuda_c.c', 'fuzz.c', 'ptx.c', 'stored.c', 'variables.c', 'native.c', 'sweep.c', 'fork.c',
      dependencies: [test_support, test_sweep],
      kwargs: cuda_rig_build,
    ),
    suite: 'cuda',
    kwargs: cuda_rig_run,
  )
endif

test('cuda-threads',
  executable('cuda-threads', cuda_rig, 'crowd.c', dependencies: [test_support, threads, libdl], kwargs: cuda_rig_build),
  suite: ['cuda', 'threads'],
  kwargs: cuda_rig_run,
)

cuda_draw = files('draw.c')

test('cuda-every-kernel-is-reached',
  executable('cuda-reach', 'reach.c', cuda_draw,
    c_args: '-DMODULE_COUNT=@0@'.format(cuda_ptx.length()),
    include_directories: project_root,
    link_with: cuda_stand_in,
    dependencies: test_support,
  ),
  depends: plugin_targets,
  suite: 'cuda',
  timeout: 120,
)

test('cuda-stored-programs',
  executable('cuda-stored-programs', 'stored_run.c', dependencies: test_support),
  args: meson.current_source_dir() / 'format_1',
  depends: plugin_targets,
  suite: 'cuda',
)

test('cuda-with-no-driver',
  executable('cuda-no-driver', 'no_driver.c',
    c_args: '-DPLUGIN_PATH="@0@"'.format(meson.project_build_root() / 'backends' / 'cuda.so'),
    dependencies: [test_support, libdl],
  ),
  depends: plugin_targets,
  suite: 'cuda',
)

cuda_compiler = find_program('nvcc', required: false)
if cuda_compiler.found()
  cuda_headers = ['-idirafter', import('fs').parent(cuda_compiler.full_path()) / '..' / 'include']
  if cc.has_header('cuda.h', args: cuda_headers)
    test('cuda-declarations',
      executable('cuda-declarations', 'declarations.c',
        c_args: cuda_headers,
        include_directories: project_root,
        dependencies: test_support,
      ),
      suite: 'cuda',
    )
    subdir('gpu')
  endif
endif

# suite-cuda runs the best tier that the GPU has.
test('suite-cuda-baseline', suite,
  args: ['cuda'] + ('cuda' in get_option('required_backends') ? ['--required'] : []),
  env: {'WEFT_CUDA_TIER': 'sm_50'},
  depends: plugin_targets,
  suite: 'cuda',
  timeout: 1200,
)

subdir('opencl_c')
