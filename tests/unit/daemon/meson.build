test('endpoint', executable('test_endpoint', 'test_endpoint.c', '../../../daemon/bus/endpoint.c',
  dependencies: [unit_dep, proto_dep]))
test('actions', executable('test_actions', 'test_actions.c', '../../../daemon/mail/actions.c',
  dependencies: [unit_dep, proto_dep]))
