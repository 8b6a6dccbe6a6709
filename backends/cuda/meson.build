cuda_ptx = []
foreach module : [
  'add.sm_50', 'copy.sm_50', 'reduce.sm_50', 'scan.sm_50', 'scan_line.sm_80',
  'matmul_f32.sm_50', 'matmul_f32.sm_80', 'matmul_f64.sm_50', 'matmul_f64.sm_80',
]
  cuda_ptx += files('../../kernels/cuda/ptx' / module + '.ptx')
endforeach

cuda_embedded = custom_target('cuda-kernels',
  input: cuda_ptx,
  output: ['embedded.c', 'embedded.h'],
  command: [embed, '@OUTPUT@', '@INPUT@'],
)

cuda_sources = files(
  'add.c', 'copy.c', 'device.c', 'driver.c', 'event.c', 'launch.c', 'matmul.c', 'memory.c', 'module.c',
  'plugin.c', 'queue.c', 'reduce.c', 'rows.c', 'scan.c',
)

plugins += {'cuda': {'sources': [cuda_sources, cuda_embedded], 'dependencies': threads}}
