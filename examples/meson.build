examples = {}
foreach name : ['devices', 'add', 'matmul', 'scan', 'read_one']
  examples += {name: executable(name, name + '.c', dependencies: weft_dep)}
endforeach
