base_includes = include_directories('..', 'include')
base_needs = [cc.find_library('m'), dependency('threads')]

base_dep = declare_dependency(
  link_with: static_library('base',
    'archive.c', 'blame.c', 'choices.c', 'clock.c', 'density.c', 'doorway.c',
    'error.c', 'headroom.c', 'heap.c', 'life_cycle.c', 'limit.c', 'memory.c',
    'performative.c', 'pool.c', 'suggest.c',
    'text/csv.c', 'text/scen.c', 'text/table.c', 'text/text.c', 'text/utf8.c',
    include_directories: base_includes, dependencies: base_needs, pic: true),
  include_directories: base_includes,
  dependencies: base_needs)

if not get_option('kernels_only')
  subdir('sql')
  subdir('yaml')
  install_headers('include/muster/fipa.h', 'include/muster/status.h', subdir: 'muster')
endif
