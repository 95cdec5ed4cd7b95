subdir('parity')
subdir('bench/seekers')

if not get_option('kernels_only')
  check_dep = dependency('check', required: get_option('tests'))
  if check_dep.found()
    subdir('unit')
    subdir('fuzz')
    subdir('bench/paths') # It shares the tests' rooms.
  endif
  subdir('cuda')
  subdir('bench/messages')
  subdir('bench/subscriber')
endif
