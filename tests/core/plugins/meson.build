# This folder is also a WEFT_BACKEND_PATH, so each *.so in it is a working plugin.
test_plugin_folder = meson.current_build_dir()

# Its loops are half of a run's time. ASan stays, to see the core pass a bad address.
test_driver = static_library('driver', 'compute.c', 'contract.c', 'store.c',
  c_args: get_option('b_sanitize').contains('undefined') ? ['-fno-sanitize=undefined'] : [],
  override_options: reference_build['override_options'],
  dependencies: test_headers,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

test_plugins = []
async_sources = ['async.c', 'programs.c', 'stream.c']
foreach name, sources : {'minimal': 'minimal.c', 'dense': 'dense.c', 'async': async_sources, 'cramped': async_sources}
  test_plugins += shared_module(name, sources,
    name_prefix: '',
    c_args: name == 'cramped' ? '-DCRAMPED' : [],
    link_with: name == 'minimal' ? [] : test_driver,
    dependencies: [test_headers, threads, libm],
    gnu_symbol_visibility: 'hidden',
  )
endforeach

# No file has its soname, so whatever links it cannot be loaded.
unrelated = shared_library('unrelated', 'unrelated.c', name_suffix: 'lib', link_args: '-Wl,-soname,libweft-missing.so')
test_plugins += [unrelated, shared_library('dependent', 'dependent.c',
  name_suffix: 'lib',
  link_with: unrelated,
  dependencies: test_headers,
)]
