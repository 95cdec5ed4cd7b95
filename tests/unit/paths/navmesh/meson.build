# What the tests of every planner share.
rooms_dep = declare_dependency(
  link_with: static_library('rooms', 'map_shape.c', 'published.c', 'referee.c', 'rooms.c',
    c_args: '-DMUSTER_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    dependencies: world_dep),
  dependencies: world_dep)

foreach name : ['shortest', 'properties', 'published']
  test('navmesh_' + name, executable('test_' + name, 'test_' + name + '.c', 'planner.c',
    dependencies: [unit_dep, rooms_dep]), suite: name == 'published' ? 'slow' : 'paths', timeout: 120)
endforeach
