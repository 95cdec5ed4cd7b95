protoc = find_program('protoc-c')
proto_sources = files(
  'arena.c', 'chunk_format.c', 'chunk_pieces.c', 'chunk_reader.c', 'chunk_writer.c',
  'frame_reader.c', 'frame_writer.c', 'lens.c', 'wire.c')
proto_headers = []
foreach schema : ['acl', 'directory', 'paths', 'ontology']
  generated = custom_target(schema + '_proto',
    input: schema + '.proto',
    depend_files: files('acl.proto', 'directory.proto', 'paths.proto'),
    output: [schema + '.pb-c.c', schema + '.pb-c.h'],
    command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
  proto_sources += generated
  proto_headers += generated[1]
endforeach

proto_needs = [base_dep, dependency('libprotobuf-c'), dependency('libzstd')]
proto_dep = declare_dependency(
  link_with: static_library('proto', proto_sources, dependencies: proto_needs, pic: true),
  sources: proto_headers,
  include_directories: include_directories('.'),
  dependencies: proto_needs)

certificate_needs = [base_dep, dependency('libzmq')]
certificate_dep = declare_dependency(
  link_with: static_library('certificate', 'certificate.c',
    dependencies: certificate_needs, pic: true),
  dependencies: certificate_needs)

subdir('fipa')
