test('text', executable('test_text', 'test_text.c', dependencies: [unit_dep, results_dep]))
test('tracks', executable('test_tracks', 'test_tracks.c', dependencies: [unit_dep, results_dep]))
test('variants', executable('test_variants', 'test_variants.c', dependencies: [unit_dep, command_dep]))

test('mentions', executable('test_mentions', 'test_mentions.c',
  objects: libmuster.extract_objects('mentions.c'), dependencies: unit_dep))

test('plain', executable('test_plain', 'test_plain.c',
  objects: libmuster.extract_objects(
    'answer.c', 'from_wire.c', 'to_wire.c', 'mail/letter.c', 'mail/names.c', 'mail/plain.c'),
  include_directories: client_includes,
  dependencies: [unit_dep, proto_dep]))

test('library', executable('test_library', 'test_library.c',
    dependencies: [unit_dep, libmuster_dep, proto_dep, dependency('libzmq')]),
  suite: 'threaded')

live_dep = declare_dependency(
  link_with: static_library('live', 'live.c', dependencies: [unit_dep, libmuster_dep]),
  dependencies: [unit_dep, libmuster_dep])

foreach name : ['mail', 'conversations', 'services', 'paths', 'comeback']
  test('library_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: live_dep),
    env: {'MUSTERD': musterd.full_path()}, depends: musterd, timeout: 300)
endforeach
