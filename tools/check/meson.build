# The conformance suite. `weft check` and tests/suite each add a runner to it.

check_headers = declare_dependency(include_directories: [include_directories('support'), public_headers])
check_support = declare_dependency(
  link_with: static_library('check-support',
    'support/check.c', 'support/fork.c', 'support/layout.c', 'support/random.c',
    dependencies: check_headers,
  ),
  dependencies: [check_headers, threads, libm],
)

subdir('cases')

check_runner = files('probe.c', 'run.c', 'summary.c', 'supervisor.c', 'worker.c')
