# Only the headers are needed: the plugin opens the loader itself.
if not cc.has_header('CL/cl.h', required: get_option('opencl'))
  subdir_done()
endif

opencl_kernels = []
foreach file : [
  'layout.h', 'common.cl', 'fold.cl', 'product.cl', 'conversion.cl',
  'tile.cl', 'copy.cl', 'add.cl', 'segment.cl', 'reduce.cl', 'segment_scan.cl', 'scan.cl',
  'lookback.cl', 'matmul.cl', 'matmul_direct.cl',
  'vector_cpu.cl', 'tile_cpu.cl', 'copy_cpu.cl', 'add_cpu.cl', 'segment_cpu.cl', 'reduce_cpu.cl', 'scan_cpu.cl',
  'matmul_cpu.cl', 'convert_cpu.cl',
]
  opencl_kernels += files('../../kernels/opencl' / file)
endforeach

opencl_embedded = custom_target('opencl-kernels',
  input: opencl_kernels,
  output: ['embedded.c', 'embedded.h'],
  command: [embed, '@OUTPUT@', '@INPUT@'],
)

opencl_sources = files(
  'add.c', 'build.c', 'build_identity.c', 'build_run.c', 'command.c', 'convert.c', 'copy.c', 'describe.c',
  'device.c', 'discover.c', 'driver.c', 'event.c', 'headers.c', 'kernel.c', 'kernel_launch.c', 'launch.c', 'log.c',
  'lookback.c', 'matmul.c', 'matmul_cpu.c', 'matmul_gpu.c', 'memory.c', 'module.c', 'native.c', 'offer.c', 'plan.c',
  'plugin.c', 'probe.c', 'program.c', 'property.c', 'queue.c', 'reduce.c', 'rows.c', 'scan.c', 'signature.c',
  'signature_query.c', 'split.c', 'tiling.c', 'transfer.c', 'watch.c',
)

plugins += {'opencl': {'sources': [opencl_sources, opencl_embedded], 'dependencies': threads}}
