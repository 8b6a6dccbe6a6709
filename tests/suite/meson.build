suite = executable('weft-suite',
  'main.c', 'suite.c',
  # What the cases are built from
  'arrange.c', 'input.c', 'job.c', 'product.c', 'rows.c', 'scene.c', 'tiled.c', 'verify.c',
  # The cases, by subject
  'accuracy.c', 'add.c', 'buffer.c', 'convert.c', 'copy.c', 'device.c', 'gemm.c', 'half.c', 'large.c',
  'matmul.c', 'queue.c', 'reduce.c', 'refusal.c', 'scan.c', 'split.c', 'tensor.c', 'thread.c', 'workspace.c',
  dependencies: test_support,
)

foreach name : plugins.keys()
  test('suite-' + name, suite,
    args: [name] + (name in get_option('required_backends') ? ['--required'] : []),
    depends: plugin_targets,
    suite: name,
    timeout: 1200,
  )
endforeach
