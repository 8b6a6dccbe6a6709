# The feature that each needs of a device, as `weft devices` names it.
example_needs = {
  'transpose': 'opencl_c',
  'smooth': 'expressions',
  'conjugate_gradients': 'expressions',
  'compact': 'expressions',
  'cuda_scan': 'cuda_c',
  'cuda_matmul': 'cuda_c',
}

examples = {}
foreach name : ['devices', 'add', 'matmul', 'scan', 'read_one'] + example_needs.keys()
  examples += {name: executable(name, name + '.c', dependencies: [weft_dep, libm])}
endforeach

foreach kernel : ['transpose.cl', 'cuda_scan.cu', 'cuda_matmul.cu']
  configure_file(input: kernel, output: kernel, copy: true)
endforeach

foreach folder : ['interop/cuda', 'interop/opencl']
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
