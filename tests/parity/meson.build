hall_dep = declare_dependency(
  link_with: static_library('hall', 'hall.c', 'router.c', 'story.c', 'trial.c', dependencies: kernels_dep),
  dependencies: kernels_dep)

parity = executable('muster-parity', 'main.c', 'fields.c',
  '../../daemon/kinds/library.c', '../../daemon/kinds/shelf.c', kind_kit_header,
  dependencies: [agents_dep, hall_dep])
test('parity', parity, args: ['--agents', '500', '--ticks', '30'])

usual_build = (cc.get_id() == 'gcc' and host_machine.cpu_family() == 'x86_64'
  and get_option('optimization') == '3' and get_option('b_sanitize') == 'none')
ticks = executable('ticks', 'ticks.c', dependencies: [agents_dep, hall_dep])
test('vectorised', python, args: [files('vectorised.py'), ticks, usual_build ? 'usual' : 'other'],
  suite: 'slow', timeout: 120)
