cuda_ptx = []
foreach module : import('fs').read('../../kernels/cuda/modules.txt').split()
  cuda_ptx += files('../../kernels/cuda/ptx' / module + '.ptx')
endforeach

cuda_prelude = []
foreach part : [
  'async', 'atomics', 'conversions', 'half_stores', 'integers', 'math', 'math_repairs', 'native',
  'prelude', 'trigonometry', 'work_items',
]
  cuda_prelude += files('../../kernels/cuda/opencl_c' / part + '.cl')
endforeach

cuda_c_headers = []
foreach part : ['cub', 'libc', 'prelude']
  cuda_c_headers += files('../../kernels/cuda/cuda_c/weft_' + part + '.h')
endforeach

cuda_embedded = custom_target('cuda-kernels',
  input: [cuda_ptx, cuda_prelude, cuda_c_headers],
  output: ['embedded.c', 'embedded.h'],
  command: [embed, '@OUTPUT@', '@INPUT@'],
)

# These only read and write text, and a test links them by themselves.
cuda_text_sources = files(
  'opencl_c_header.c',
  'opencl_c_ir.c',
  'opencl_c_printf.c',
  'opencl_c_ptx.c',
  'opencl_c_text.c',
  'ptx.c',
  'ptx_entry.c',
  'ptx_header.c',
  'ptx_token.c',
  'writer.c',
)

cuda_sources = cuda_text_sources + files(
  'add.c',
  'clang.c',
  'clang_find.c',
  'compile.c',
  'convert.c',
  'copy.c',
  'cuda_c.c',
  'cuda_c_headers.c',
  'cuda_c_run.c',
  'device.c',
  'discover.c',
  'driver.c',
  'event.c',
  'kernel.c',
  'kernel_launch.c',
  'launch.c',
  'matmul.c',
  'matmul_dmma.c',
  'matmul_gather.c',
  'matmul_mma.c',
  'matmul_pack.c',
  'matmul_panels.c',
  'matmul_parts.c',
  'matmul_plain.c',
  'matmul_short.c',
  'matmul_thin.c',
  'matmul_tiled.c',
  'matmul_wgmma.c',
  'matmul_wgmma_plan.c',
  'memory.c',
  'module.c',
  'native.c',
  'nvrtc.c',
  'opencl_c.c',
  'opencl_c_prelude.c',
  'plugin.c',
  'program.c',
  'ptx_uses.c',
  'queue.c',
  'reduce.c',
  'rows.c',
  'runs.c',
  'scan.c',
  'symbol.c',
  'transfer.c',
  'transpose.c',
  'unit.c',
  'unit_bind.c',
)

plugins += {'cuda': {'sources': [cuda_sources, cuda_embedded], 'dependencies': threads}}
