test('base', executable('test_base', 'test_base.c', dependencies: unit_dep), suite: 'threaded')
test('density', executable('test_density', 'test_density.c', dependencies: unit_dep))
