cpu_tiers = {'portable': []}
# The tiers share work among threads alike, so TSan is spared compiling two of them.
cpu_has_x86_tiers = host_machine.cpu_family() == 'x86_64' and not get_option('b_sanitize').contains('thread')
if cpu_has_x86_tiers
  cpu_tiers += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
endif

# Each element's C type, its bits, and whether it is a float.
cpu_elements = {
  'i32': ['int32_t', 32, 0],
  'u32': ['uint32_t', 32, 0],
  'i64': ['int64_t', 64, 0],
  'u64': ['uint64_t', 64, 0],
  'f32': ['float', 32, 1],
  'f64': ['double', 64, 1],
}

# The kernels rely on being inlined and specialised, so even a debug build optimises them. A sanitizer would
# take minutes over their unrolled loops, which -Og leaves rolled, and over each inlined variable's scope and place.
cpu_sanitized = get_option('b_sanitize') != 'none'
cpu_kernel_build = {
  'override_options': ['optimization=' + (cpu_sanitized ? 'g' : '3')],
  'include_directories': [public_headers, project_root],
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}
# A trap is quicker to compile than a report.
cpu_kernel_args = not cpu_sanitized ? [] : cc.get_supported_arguments(
  '-fno-sanitize-address-use-after-scope', '-fsanitize-undefined-trap-on-error', '-g1',
)
# Their accuracy rests on each operation being done as it is written.
cpu_kernel_args += ['-fno-fast-math', '-ffp-contract=off']

cpu_kernels = [
  static_library('cpu_copy', '../../kernels/cpu/copy.c', c_args: cpu_kernel_args, kwargs: cpu_kernel_build),
]
foreach tier, flags : cpu_tiers
  foreach suffix, element : cpu_elements
    cpu_kernels += static_library('cpu_@0@_@1@'.format(tier, suffix), '../../kernels/cpu/kernels.c',
      c_args: cpu_kernel_args + flags + [
        '-DKERNEL_SET=@0@_@1@'.format(tier, suffix),
        '-DELEMENT=@0@'.format(element[0]),
        '-DELEMENT_BITS=@0@'.format(element[1]),
        '-DELEMENT_IS_FLOAT=@0@'.format(element[2]),
      ],
      kwargs: cpu_kernel_build,
    )
  endforeach
  cpu_kernels += static_library('cpu_@0@_convert'.format(tier), '../../kernels/cpu/convert.c',
    c_args: cpu_kernel_args + flags + ['-DCONVERT=@0@_convert'.format(tier)],
    kwargs: cpu_kernel_build,
  )
endforeach

# All but the entry point, so that the unit tests can link it too.
cpu_parts = static_library('cpu_parts',
  'add.c', 'convert.c', 'copy.c', 'discover.c', 'grid.c', 'machine.c', 'matmul.c', 'matmul_plan.c',
  'memory.c', 'workers.c', 'reduce.c', 'scan.c', 'tier.c',
  c_args: cpu_has_x86_tiers ? '-DHAS_X86_TIERS' : [],
  include_directories: [public_headers, project_root],
  dependencies: [threads, libm],
  link_with: cpu_kernels,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
cpu_entry = files('plugin.c')

plugins += {'cpu': {'sources': cpu_entry, 'link_with': cpu_parts, 'dependencies': [threads, libm]}}
