bench_needs = [weft_dep, threads, libm]
bench_library = static_library('bench',
  'data.c', 'host.c', 'json.c', 'program.c', 'report.c', 'status.c', 'trial.c', 'type.c', 'verify.c',
  'verify_product.c', 'weft_runner.c', 'work.c',
  include_directories: project_root,
  dependencies: bench_needs,
)
bench_dep = declare_dependency(
  link_with: bench_library,
  include_directories: project_root,
  dependencies: bench_needs,
)
