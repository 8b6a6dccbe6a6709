test('dlpack-old-header', find_program('sh'),
  args: [
    '-c', '"$@" 2>&1 | grep "error.*needs DLPack 1.x"', 'sh', cc.cmd_array(), '-fsyntax-only',
    '-I' + meson.current_source_dir() / 'old', '-I' + meson.project_source_root() / 'include',
    files('../../include/weft/dlpack.h'),
  ],
  suite: 'dlpack',
)

if not cc.has_header_symbol('dlpack/dlpack.h', 'DLPACK_MAJOR_VERSION')
  test('dlpack', find_program('sh'), args: ['-c', 'echo DLPack 1.x is missing; exit 77'], suite: 'dlpack')
  subdir_done()
endif

dlpack_tests = executable('dlpack-tests', 'fixture.c', 'declarations.c', 'import.c', 'export.c',
  include_directories: project_root,
  dependencies: test_support,
)
foreach backend : plugins.keys()
  test('dlpack on ' + backend, dlpack_tests,
    args: [backend] + (backend in get_option('required_backends') ? ['--required'] : []),
    env: {'WEFT_BACKEND_PATH': test_plugin_folder},
    depends: [plugin_targets, test_plugins],
    suite: backend == 'cuda' ? 'cuda' : 'dlpack',
    timeout: 300,
  )
endforeach
