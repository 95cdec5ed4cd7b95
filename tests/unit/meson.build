# One program a file. Those that start threads are in the suite 'threaded', which TSan runs too.
# ASan leaves out the suite 'slow', whose code other tests reach.
unit_dep = declare_dependency(
  link_with: static_library('unit', 'unit.c', dependencies: [base_dep, check_dep]),
  dependencies: [base_dep, check_dep])

foreach folder : [
  'base', 'kernels', 'scenario', 'world', 'paths', 'proto', 'fipa', 'daemon', 'df', 'client']
  subdir(folder)
endforeach
