test('cuda-opencl-c',
  executable('cuda-opencl-c', 'compile.c',
    c_args: '-DPROJECT="@0@"'.format(meson.project_source_root()),
    dependencies: test_support,
  ),
  depends: plugin_targets,
  suite: 'cuda',
  timeout: 300,
)

test('cuda-opencl-c-edges',
  executable('cuda-opencl-c-edges', 'edges.c', dependencies: test_support),
  args: files('edges.cl'),
  depends: plugin_targets,
  suite: 'cuda',
)

test('cuda-opencl-c-steps',
  executable('cuda-opencl-c-steps', 'steps.c', cuda_text_sources,
    include_directories: project_root,
    dependencies: test_support,
  ),
  suite: 'cuda',
)
