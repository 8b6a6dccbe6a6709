test('host-array', executable('host-array', 'host_array.c', dependencies: test_support),
  env: {'WEFT_BACKEND_PATH': test_plugin_folder},
  depends: test_plugins,
  suite: 'languages',
)

# They outrank any real GPU.
gpu_plugins = []
foreach name, offers : {'first': ['-DRANK=502', '-DUUIDS=1,2'], 'second': ['-DRANK=501', '-DUUIDS=2,3,0,0']}
  gpu_plugins += shared_module(name, 'gpus.c',
    name_prefix: '',
    c_args: ['-DNAME="@0@"'.format(name), offers],
    include_directories: project_root,
    link_with: test_driver,
    dependencies: [test_headers, threads, libm],
    gnu_symbol_visibility: 'hidden',
  )
endforeach

# The rest load the library into this machine's own programs, which have no sanitizer's runtime.
if not get_option('examples') or get_option('b_sanitize') != 'none' or meson.is_cross_build()
  subdir_done()
endif

language_environment = environment({'PYTHONDONTWRITEBYTECODE': '1'})
language_environment.prepend('LD_LIBRARY_PATH', meson.project_build_root())
language_environment.prepend('PYTHONPATH', meson.project_source_root() / 'examples/python')
language_run = {
  'env': language_environment,
  'depends': [libweft, plugin_targets, gpu_plugins],
  'timeout': 300,
}

missing_tools = []
language_examples = {} # each one's command
language_tests = {} # each one's program and its arguments

if run_command(python, '-c', 'import numpy', check: false).returncode() == 0
  language_examples += {'python': [python.full_path(), files('../../examples/python/arrays.py')]}
  language_tests += {
    'python': [python, files('test_python.py')],
    'python-dlpack': [python, files('test_python_dlpack.py')],
  }
else
  missing_tools += 'NumPy'
endif

mcs = find_program('mcs', required: false)
mono = find_program('mono', required: false)
if mcs.found() and mono.found()
  csharp = {}
  foreach name, source : {'arrays': '../../examples/csharp/Arrays.cs', 'binding': 'Binding.cs'}
    csharp += {name: custom_target(
      input: files(source, '../../examples/csharp/Weft.cs'),
      output: name + '.exe',
      command: [mcs, '-warnaserror', '-codepage:utf8', '-out:@OUTPUT@', '@INPUT@'],
    )}
  endforeach
  language_examples += {'csharp': [mono.full_path(), csharp['arrays']]}
  language_tests += {'csharp': [mono, csharp['binding']]}
else
  missing_tools += 'Mono'
endif

mpirun = find_program('mpirun', required: false)
if mpi.found() and mpirun.found()
  language_tests += {
    'mpi': [python, [files('test_mpi.py'), mpirun.full_path(), mpi_example, meson.current_build_dir()]],
  }
else
  missing_tools += 'Open MPI'
endif

foreach name, command : 'cpu' in plugins ? language_tests : {}
  test(name, command[0], args: command[1], suite: 'languages', kwargs: language_run)
endforeach
foreach backend : ['opencl', 'cuda']
  foreach name, command : language_examples
    test('@0@ on @1@'.format(name, backend), python,
      args: [
        files('../tools/on_backend.py'), backend in get_option('required_backends') ? '--required' : [],
        '--needs', 'expressions', weft_command, backend, command,
      ],
      suite: backend == 'cuda' ? 'cuda' : 'languages',
      kwargs: language_run,
    )
  endforeach
endforeach
foreach tool : missing_tools
  test(tool, find_program('sh'), args: ['-c', 'echo "$0 is missing"; exit 77', tool], suite: 'languages')
endforeach
