subdir('support')
subdir('suite')
subdir('core')
foreach name : plugins.keys()
  subdir(name)
endforeach
subdir('tools')
subdir('interop')
subdir('trace')
