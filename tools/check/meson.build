# The conformance suite. `weft check` and tests/suite each add a runner to it.

check_headers = declare_dependency(include_directories: [include_directories('support'), public_headers])

# For the loops that draw inputs and work out expected values, where a run spends most of its time. They need
# the vectoriser, and ASan with UBSan, which are there to watch the library, would slow them eightfold.
reference_build = {
  'c_args': get_option('b_sanitize').contains('address') ? ['-fno-sanitize=all'] : [],
  'override_options': get_option('optimization') in ['0', 'g'] ? [] : ['optimization=3'],
  'dependencies': check_headers,
}

check_support = declare_dependency(
  link_with: static_library('check-support',
    'support/check.c', 'support/fork.c', 'support/layout.c',
    link_whole: static_library('check-random', 'support/random.c', kwargs: reference_build),
    dependencies: check_headers,
  ),
  dependencies: [check_headers, threads, libm],
)

subdir('cases')

check_runner = files('probe.c', 'run.c', 'summary.c', 'supervisor.c', 'worker.c')
