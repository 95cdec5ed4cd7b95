daemon_sources += files('crashes.c', 'database.c', 'folder.c', 'records.c')
daemon_sources += custom_target('state_proto',
  input: 'state.proto',
  depend_files: files('../../proto/ontology.proto'),
  output: ['state.pb-c.c', 'state.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--proto_path=@SOURCE_ROOT@/proto',
    '--c_out=@OUTDIR@', '@INPUT@'])
daemon_needs += sql_dep
