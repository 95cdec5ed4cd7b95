subdir('compare')
subdir('import')
subdir('kind_build')
subdir('paths')
subdir('study')
subdir('tune')
subdir('variants')

command_dep = declare_dependency(
  link_with: static_library('command',
    'arguments.c', 'help.c', 'option_specs.c', 'output.c', 'patience.c', 'platform_commands.c',
    'private_daemon.c', 'progress.c', 'running.c', 'scenario_commands.c', 'show.c', 'signals.c',
    'input.c', 'keygen_command.c', 'subscribe_command.c', 'watch_command.c',
    'viewing.c', 'workshop.c', 'world_commands.c',
    'agents/ams_commands.c', 'agents/df_commands.c',
    'agents/listen_commands.c', 'agents/listing.c', 'agents/send_command.c',
    'agents/show_message.c', 'agents/words.c',
    compare_sources, import_sources, kind_build_sources, path_sources, study_sources,
    tune_sources, variant_sources,
    dependencies: [replay_dep, fipa_dep, yaml_dep, certificate_dep, mpi_dep]),
  dependencies: [replay_dep, fipa_dep, yaml_dep])
