project('weft-example-backend', 'c',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

# The headers alone: a plugin links nothing of Weft's.
weft_headers = dependency('weft').partial_dependency(compile_args: true, includes: true)

shared_module('example', 'plugin.c', 'builtins.c',
  name_prefix: '',
  dependencies: [weft_headers, meson.get_compiler('c').find_library('m')],
  gnu_symbol_visibility: 'hidden',
)
