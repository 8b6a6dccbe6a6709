# Each folder adds its plugin's sources and needs to `plugins`. They are all built here, into one folder.
plugins = {}
foreach name : ['cuda', 'opencl', 'cpu']
  if get_option(name).allowed()
    subdir(name)
  endif
endforeach

plugin_targets = []
foreach name, plugin : plugins
  plugin_targets += shared_module(name,
    name_prefix: '',
    include_directories: [public_headers, project_root],
    gnu_symbol_visibility: 'hidden',
    link_args: get_option('b_sanitize') == 'none' ? '-Wl,--no-undefined' : [],
    install: true,
    install_dir: get_option('libdir') / 'weft-backends',
    kwargs: plugin,
  )
endforeach
run_command('ln', '-sfn', 'backends', meson.project_build_root() / 'weft-backends', check: true)
summary('backends', plugins.keys(), list_sep: ', ')
