# element.h's loads and stores view one allocation as several types.
test_support = declare_dependency(
  link_with: static_library('test-support', 'check.c', 'layout.c', 'random.c', 'runner.c',
    include_directories: public_headers,
    dependencies: [cmocka, threads],
  ),
  compile_args: '-fno-strict-aliasing',
  include_directories: include_directories('.'),
  dependencies: [weft_dep, threads, libm],
)
