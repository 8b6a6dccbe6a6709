test_headers = check_headers

test_checks = declare_dependency(
  link_with: static_library('test-support', 'runner.c', dependencies: [test_headers, cmocka, threads]),
  dependencies: check_support,
)

test_support = declare_dependency(dependencies: [test_checks, weft_dep])
