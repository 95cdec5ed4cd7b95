world_test_needs = [unit_dep, world_dep, agents_dep]
worlds = static_library('worlds', 'worlds.c', 'pilgrim.c', 'sentry.c',
  link_with: reading, dependencies: world_test_needs)

foreach name : [
  'course', 'gates', 'people', 'occupancy', 'shrinking', 'roaming', 'life', 'mail', 'word_of_mouth',
  'bodies', 'seeking', 'grid', 'orders', 'squad', 'zones', 'choice', 'forecast']
  test(name, executable('test_' + name, 'test_' + name + '.c',
    link_with: worlds, dependencies: world_test_needs),
    suite: name == 'choice' ? 'slow' : 'world', timeout: 120)
endforeach

test('building', executable('test_building', files('building/main.c', 'building/caps.c',
    'building/parties.c', 'building/populations.c', 'building/sources.c', 'building/waits.c',
    'building/landings.c', 'building/stair_forms.c', 'building/stairs.c', 'building/towers.c'),
  link_with: worlds, dependencies: world_test_needs), suite: 'world', timeout: 120)

test('snapshot', executable('test_snapshot', files('snapshot/main.c', 'snapshot/columns.c',
    'snapshot/course.c', 'snapshot/damage.c', 'snapshot/plays.c', 'snapshot/releases.c'),
  c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'snapshot/format-1'),
  link_with: worlds, dependencies: world_test_needs), suite: 'world', timeout: 120)
