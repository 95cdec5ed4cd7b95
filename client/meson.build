subdir('command')

# Here, so that it lies at client/muster in a build folder.
muster_program = executable('muster', 'command/main.c',
  dependencies: command_dep,
  install: true,
  install_rpath: programs_rpath)

executable('evacuate', '../examples/c-client/evacuate.c', dependencies: libmuster_dep)
executable('auction', '../examples/c-agents/auction.c', dependencies: libmuster_dep)
