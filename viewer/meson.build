subdir('page')
page_table = custom_target('page_files',
  input: page_files,
  output: 'page_files.h',
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@',
    meson.current_source_dir() / 'page', '@INPUT@'])

viewer_needs = [contents_dep, dependency('libmicrohttpd'), dependency('libsodium')]
viewer_dep = declare_dependency(
  link_with: static_library('viewer',
    'eavesdropper.c', 'guard.c', 'http.c', 'lines.c', 'request.c', 'viewer.c',
    'routes/commands.c', 'routes/frame.c', 'routes/platform.c', 'routes/ways.c', 'routes/world.c',
    page_table,
    dependencies: viewer_needs),
  dependencies: viewer_needs)

# Apart, since musterd reads no recordings.
replay_needs = [viewer_dep, results_dep]
replay_dep = declare_dependency(
  link_with: static_library('replay',
    'replay/reel.c', 'replay/replay.c', 'replay/stand_in.c', 'replay/tables.c',
    dependencies: replay_needs),
  dependencies: replay_needs)
