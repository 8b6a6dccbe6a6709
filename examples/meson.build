# The feature that each needs of a device, as `weft devices` names it.
example_needs = {
  'transpose': 'opencl_c',
  'smooth': 'expressions',
  'conjugate_gradients': 'expressions',
  'compact': 'expressions',
  'cuda_scan': 'cuda_c',
  'cuda_matmul': 'cuda_c',
}

example_kernels = []
foreach kernel : ['transpose.cl', 'cuda_scan.cu', 'cuda_matmul.cu']
  example_kernels += import('fs').copyfile(kernel)
endforeach

examples = {}
foreach name : ['devices', 'add', 'matmul', 'scan', 'read_one'] + example_needs.keys()
  examples += {name: executable(name, name + '.c',
    dependencies: [weft_dep, libm],
    link_depends: example_kernels,
  )}
endforeach

mpi = dependency('ompi-c', include_type: 'system', required: false)
if mpi.found()
  mpi_example = executable('ranks', 'mpi/ranks.c', dependencies: [weft_dep, mpi])
endif

subdir('interop/cuda')
subdir('interop/opencl')
