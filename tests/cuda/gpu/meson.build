# These need a GPU, and tools/test-gpu runs them all.
cuda_real = declare_dependency(
  sources: 'real.c',
  compile_args: cuda_headers,
  include_directories: project_root,
  dependencies: libdl,
)

cuda_on_gpu = executable('cuda-on-gpu', 'main.c', 'faults.c', 'interop.c', 'neighbours.c', 'soak.c', process_use,
  dependencies: [cuda_real, test_support],
)
foreach subject : ['interop', 'neighbours', 'faults']
  test('cuda-on-gpu-' + subject, cuda_on_gpu, args: subject, depends: plugin_targets, suite: 'cuda', timeout: 300)
endforeach

executable('cuda-replay', 'replay.c', cuda_draw, dependencies: [cuda_real, test_support])

shared_module('guarded', 'guarded.c', name_prefix: '', dependencies: [cuda_real, weft_dep, threads])
