study_sources = files('command.c', 'dealer.c', 'formats.c', 'journal.c', 'page.c', 'ranks.c',
  'statistics.c', 'study.c', 'sweep.c', 'wording.c')
study_sources += custom_target('study_style',
  input: 'page.css',
  output: 'study_style.h',
  command: [embed, '@INPUT@', '@OUTPUT@'])

# The library is loaded only under a launcher, so `muster` also runs where MPICH is not installed.
mpich = dependency('mpich', required: get_option('mpi'))
mpi_dep = declare_dependency(
  compile_args: '-DMUSTER_HAS_MPI=@0@'.format(mpich.found().to_int()),
  dependencies: [mpich.partial_dependency(compile_args: true).as_system(),
                 cc.find_library('dl', required: false)])
