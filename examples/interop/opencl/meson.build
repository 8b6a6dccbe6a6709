# Each needs its library, and an OpenCL device to run on.
opencl_loader = dependency('OpenCL', required: false)
if not opencl_loader.found() or 'opencl' not in plugins
  subdir_done()
endif

foreach name, library : {'own_context': opencl_loader, 'clblast': dependency('clblast', required: false)}
  if library.found()
    test('example-opencl-' + name,
      executable(name, name + '.c', dependencies: [weft_dep, library]),
      depends: plugin_targets,
      suite: 'opencl',
      timeout: 300,
    )
  endif
endforeach
