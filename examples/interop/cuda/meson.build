# Built where nvcc shows a toolkit that has all three libraries. It needs a GPU, so tools/test-gpu runs it.
toolkit_compiler = find_program('nvcc', required: false)
if not toolkit_compiler.found() or meson.is_cross_build()
  subdir_done()
endif

toolkit_root = import('fs').parent(toolkit_compiler.full_path()) / '..'
nvidia = [declare_dependency(compile_args: ['-idirafter', toolkit_root / 'include'])]
foreach name : ['cublas', 'cudnn', 'curand']
  nvidia += cc.find_library(name,
    dirs: [toolkit_root / 'lib64', toolkit_root / 'lib'],
    has_headers: name + '.h',
    header_dependencies: nvidia[0],
    required: false,
    disabler: true,
  )
endforeach

executable('libraries', 'libraries.c', dependencies: [weft_dep, libm, nvidia])
