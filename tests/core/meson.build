subdir('plugins')

# The library again, in a folder with no shipped plugin, so that the tests see only the devices that they
# set up, whatever this machine has.
libweft_alone = shared_library('weft-alone',
  objects: libweft.extract_all_objects(recursive: true),
  dependencies: [threads, libdl],
)

process_use = files('process_use.c')

# For any test that makes the host's memory run out.
test_sweep = declare_dependency(sources: [files('allocations.c', 'sweep.c'), process_use], dependencies: libdl)

native_layer = shared_module('native', '../interop/native.c',
  name_prefix: '',
  c_args: '-DASYNC_PATH="@0@"'.format(test_plugin_folder / 'async.so'),
  dependencies: [test_headers, threads, libdl],
  gnu_symbol_visibility: 'hidden',
)

core_test_build = {
  'include_directories': project_root,
  'link_with': libweft_alone,
  'c_args': [
    '-DPLUGIN_FOLDER="@0@"'.format(test_plugin_folder),
    '-DSHIPPED_FOLDER="@0@"'.format(meson.project_build_root() / 'backends'),
    '-DNATIVE_PLUGIN="@0@"'.format(native_layer.full_path()),
    '-DLIBRARY_PATH="@0@"'.format(libweft.full_path()),
    '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  ],
}
core_rig = static_library('core-rig', 'life.c', 'life_work.c', 'main.c', 'recorder.c', 'rig.c', 'scenario.c',
  dependencies: test_headers,
  kwargs: core_test_build,
)
core_test_run = {'depends': [libweft, native_layer, plugin_targets, test_plugins], 'timeout': 600}

core_tests = executable('weft-core-tests',
  'subjects.c', 'threads.c',
  'cache.c', 'expression.c', 'fuzz.c', 'launch.c', 'source.c',
  'blocking.c', 'cores.c', 'discovery.c', 'error.c', 'overlap.c', 'plugin.c', 'pool.c',
  'process.c', 'reuse.c', 'selector.c', 'staging.c', 'view.c', 'widen.c',
  'fault.c', 'forks.c', 'shortage.c', 'soak.c',
  link_whole: core_rig,
  dependencies: [test_checks, test_sweep],
  kwargs: core_test_build,
)
test('core', core_tests, suite: 'core', kwargs: core_test_run)

# On its own, so that a build with -Db_sanitize=thread has little to compile.
test('threads',
  executable('weft-thread-tests', 'crowd.c',
    link_whole: core_rig,
    dependencies: [test_checks, libdl],
    kwargs: core_test_build,
  ),
  suite: 'threads',
  kwargs: core_test_run,
)

privilege_tests = executable('weft-privilege-tests', 'privileged.c',
  link_whole: core_rig,
  dependencies: [test_checks, libdl],
  build_rpath: meson.current_build_dir(), # the loader ignores $ORIGIN in a set-id program
  kwargs: core_test_build,
)
foreach name : ['variables', 'privileged']
  test(name, privilege_tests, args: name + '/', suite: 'core', kwargs: core_test_run)
endforeach

# The whole suite on the test plugins checks staging, packing and the pool with no GPU. The tiny runs
# add the other kinds of device that a buffer can belong to.
suite_runs = {
  'dense': ['dense', '--peer', 'async', '--lacks-16-bit'],
  'async': ['async', '--peer', 'async:1'],
  'async-with-dense': ['async', '--peer', 'dense', '--size', 'tiny'],
  'async-with-minimal': ['async', '--peer', 'minimal', '--size', 'tiny'],
  'cramped': ['cramped:0', '--peer', 'cramped:1', '--only', 'host/'],
  'cramped-dense': ['cramped:1', '--peer', 'async', '--only', 'host/'],
}
if 'cpu' in plugins
  suite_runs += {'cpu-with-async': ['cpu', '--peer', 'async', '--size', 'tiny']}
endif
foreach name, args : suite_runs
  test('suite-' + name, suite,
    args: args + ['--required'],
    env: {'WEFT_BACKEND_PATH': test_plugin_folder},
    depends: [plugin_targets, test_plugins],
    suite: ['core', 'simulated'],
    timeout: 1200,
  )
endforeach

nm = find_program('nm', required: false)
if nm.found()
  test('exports', find_program('exports.py'),
    args: [nm.full_path(), libweft, meson.project_source_root() / 'include' / 'weft'],
    suite: 'core',
  )
endif

if add_languages('cpp', required: false, native: false)
  test('headers-as-c++', executable('headers', 'headers.cpp', dependencies: weft_dep), suite: 'core')
endif
