subdir('bench')
if get_option('peers').allowed()
  subdir('peers')
endif
