# Each peer whose library is installed becomes a module beside the program; peer.h says why.
peers = {'threaded-copy': {'sources': files('cpu/copy.c', 'cpu/operands.c')}}
peers += {'cuda-driver': {'sources': files('cuda/driver.c'), 'dependencies': [weft_dep, libdl]}}

openblas = dependency('openblas', required: false, include_type: 'system')
if openblas.found()
  peers += {'openblas': {'sources': files('cpu/openblas.c', 'cpu/operands.c'), 'dependencies': openblas}}
endif

have_cpp = add_languages('cpp', native: false, required: false)

peer_opencl = dependency('OpenCL', required: false)
if peer_opencl.found()
  operands = files('opencl/operands.c')
  peers += {'opencl-copy': {'sources': files('opencl/copy.c') + operands, 'dependencies': peer_opencl}}
  peers += {'opencl-driver': {'sources': files('opencl/driver.c') + operands, 'dependencies': peer_opencl}}

  clblast = dependency('clblast', required: false, include_type: 'system')
  if clblast.found()
    peers += {'clblast': {
      'sources': files('opencl/clblast.c') + operands,
      'dependencies': [peer_opencl, clblast],
    }}
  endif

  if have_cpp and meson.get_compiler('cpp').has_header('boost/compute/core.hpp')
    peers += {'boost-compute': {
      'sources': files('opencl/boost_compute.cpp') + operands,
      'dependencies': peer_opencl,
    }}
  endif
endif

# nvcc is called directly, because Meson's CUDA support has to know each release of the toolkit.
nvcc = find_program('nvcc', required: false)
if nvcc.found()
  fs = import('fs')
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  toolkit_libraries = [toolkit / 'lib64', toolkit / 'lib']
  toolkit_headers = declare_dependency(
    compile_args: toolkit == '/usr' ? [] : ['-isystem', toolkit / 'include'],
  )
  cudart = cc.find_library('cudart', dirs: toolkit_libraries, required: false)
  cublas = cc.find_library('cublas', dirs: toolkit_libraries, required: false)
  operands = files('cuda/operands.c')
  runtime = [toolkit_headers, cudart]

  if cudart.found()
    peers += {'cuda-copy': {'sources': files('cuda/copy.c') + operands, 'dependencies': runtime}}
  endif
  if cudart.found() and cublas.found() and have_cpp
    widen = custom_target('widen',
      input: 'cuda/widen.cu',
      output: 'widen.o',
      depend_files: 'cuda/widen.h',
      command: [nvcc, '-O3', '-Xcompiler', '-fPIC', '-c', '@INPUT@', '-o', '@OUTPUT@'],
    )
    peers += {'cublas': {
      'sources': [files('cuda/cublas.c'), operands, widen],
      'dependencies': runtime + cublas,
      'link_language': 'cpp',
    }}
  endif

  # cub::DeviceTransform came with CUDA 12.9.
  if cudart.found() and have_cpp and nvcc.version().version_compare('>=12.9')
    # For an older GPU, add its code: NVCC_APPEND_FLAGS='-gencode arch=compute_80,code=sm_80' ninja
    cub_calls = custom_target('cub_calls',
      input: 'cuda/cub_calls.cu',
      output: 'cub_calls.o',
      depend_files: ['cuda/cub_calls.h', '../bench/kind.h'],
      command: [
        nvcc, '-std=c++17', '-O3', '-DNDEBUG', '-gencode', 'arch=compute_90,code=[sm_90,compute_90]',
        '-I', meson.project_source_root(), '-I', meson.project_source_root() / 'include',
        '-Xcompiler', '-fPIC', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
    peers += {'cub': {
      'sources': [files('cuda/cub.c'), operands, cub_calls],
      'dependencies': runtime,
      'link_language': 'cpp',
    }}
  endif
endif

peer_modules = []
foreach name, peer : peers
  peer_modules += shared_module(name,
    name_prefix: '',
    include_directories: [public_headers, project_root],
    gnu_symbol_visibility: 'hidden',
    build_rpath: '$ORIGIN', # a peer's library may be put beside it, for a machine that lacks it
    kwargs: peer,
  )
endforeach

first_programs = [
  executable('first-weft', 'first_weft.c', include_directories: project_root, dependencies: weft_dep),
  executable('first-cuda', 'cuda/first.c',
    include_directories: [public_headers, project_root],
    dependencies: libdl,
  ),
]

weft_peers = executable('weft-peers',
  'accuracy_set.c', 'build_child.c', 'build_time.c', 'by_hand.c', 'call_row.c', 'calls_set.c', 'catalog.c',
  'child.c', 'distribution.c', 'draw.c', 'growth_set.c', 'help.c', 'kernel_row.c', 'kernel_runners.c',
  'kernels_set.c', 'main.c', 'matmul_set.c', 'memory.c', 'options.c', 'plan.c', 'row.c', 'sample.c',
  'scratch.c', 'series.c', 'table_set.c', 'values.c',
  dependencies: [bench_dep, libdl],
  export_dynamic: true,
  link_depends: peer_modules + first_programs,
)
summary('peers', peers.keys(), list_sep: ', ')
