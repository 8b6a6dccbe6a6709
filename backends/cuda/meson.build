cuda_ptx = []
foreach module : import('fs').read('../../kernels/cuda/modules.txt').split()
  cuda_ptx += files('../../kernels/cuda/ptx' / module + '.ptx')
endforeach

cuda_prelude = []
foreach part : [
  'async', 'atomics', 'conversions', 'half_stores', 'integers', 'math', 'math_repairs', 'native',
  'prelude', 'work_items',
]
  cuda_prelude += files('../../kernels/cuda/opencl_c' / part + '.cl')
endforeach

cuda_embedded = custom_target('cuda-kernels',
  input: [cuda_ptx, cuda_prelude],
  output: ['embedded.c', 'embedded.h'],
  command: [embed, '@OUTPUT@', '@INPUT@'],
)

cuda_sources = files(
  'add.c',
  'clang.c',
  'convert.c',
  'copy.c',
  'device.c',
  'driver.c',
  'event.c',
  'launch.c',
  'matmul.c',
  'matmul_dmma.c',
  'matmul_mma.c',
  'matmul_pack.c',
  'matmul_panels.c',
  'matmul_parts.c',
  'matmul_plain.c',
  'matmul_thin.c',
  'matmul_tiled.c',
  'matmul_wgmma.c',
  'memory.c',
  'module.c',
  'opencl_c.c',
  'opencl_c_header.c',
  'opencl_c_ir.c',
  'opencl_c_prelude.c',
  'opencl_c_printf.c',
  'opencl_c_ptx.c',
  'opencl_c_text.c',
  'plugin.c',
  'queue.c',
  'reduce.c',
  'rows.c',
  'scan.c',
)

plugins += {'cuda': {'sources': [cuda_sources, cuda_embedded], 'dependencies': threads}}
