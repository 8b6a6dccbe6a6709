test_headers = declare_dependency(include_directories: [include_directories('.'), public_headers])

test_checks = declare_dependency(
  link_with: static_library('test-support', 'check.c', 'fork.c', 'layout.c', 'random.c', 'runner.c',
    dependencies: [test_headers, cmocka, threads],
  ),
  dependencies: [test_headers, threads, libm],
)

test_support = declare_dependency(dependencies: [test_checks, weft_dep])
