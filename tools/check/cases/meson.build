# Embedded, so that the one program can be carried to another machine.
suite_kernels = []
foreach file : [
  'affine.ptx', 'atomics.cl', 'basic.cl', 'basic.cu', 'black_scholes.cl', 'functions.cl', 'functions.inc',
  'headers.cu', 'language.cl', 'physics.cl', 'print.cl', 'templates.cu', 'tiles.cl', 'work_items.cl',
]
  suite_kernels += files('../kernels' / file)
endforeach

suite_embedded = custom_target('suite-kernels',
  input: suite_kernels,
  output: ['embedded.c', 'embedded.h'],
  command: [embed, '@OUTPUT@', '@INPUT@'],
)

suite_library = static_library('suite',
  'catalog.c', 'suite.c', suite_embedded,
  # What the cases are built from
  'arrange.c', 'expect.c', 'folder.c', 'functions.c', 'job.c', 'product.c', 'quirk.c', 'rows.c', 'user.c',
  # The cases, by subject
  'accuracy.c', 'add.c', 'buffer.c', 'busy.c', 'convert.c', 'copy.c', 'device.c', 'gemm.c', 'half.c',
  'host.c', 'host_float.c', 'interop.c', 'large.c', 'matmul.c', 'queue.c', 'reduce.c', 'refusal.c',
  'rounding.c', 'scan.c', 'split.c', 'tensor.c', 'thread.c', 'workspace.c',
  # and those for the user's own kernels
  'aggregate.c', 'body.c', 'cl_language.c', 'cl_local.c', 'cl_numeric.c', 'cu_language.c', 'for.c', 'lack.c',
  'launch.c', 'mistake.c', 'misuse.c', 'ptx.c', 'sharing.c', 'source.c',
  link_whole: static_library('suite-reference', 'input.c', 'scene.c', 'tiled.c', 'verify.c', kwargs: reference_build),
  dependencies: check_headers,
  override_options: get_option('optimization') == '3' ? ['optimization=2'] : [],
)

suite_dep = declare_dependency(
  sources: suite_embedded[1],
  link_with: suite_library,
  include_directories: include_directories('.'),
  dependencies: [check_support, weft_dep],
)
