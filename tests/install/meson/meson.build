project('program', 'c')

executable('program', 'program.c',
  dependencies: dependency('weft'),
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)

test('devices', find_program('weft'), args: 'devices')
