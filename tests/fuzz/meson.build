fuzz_targets = ['bus', 'acl', 'sl', 'mtp', 'scenario', 'plan', 'table', 'recording',
  'snapshot', 'files']
fuzz_sources = files('chunks.c', 'fuzz.c', 'messages.c', 'notation.c', 'platform.c',
  'scenarios.c', 'targets/config.c', 'targets/queries.c', '../unit/world/snapshot/columns.c')
foreach name : fuzz_targets
  fuzz_sources += files('targets' / name + '.c')
endforeach

fuzz_needs = [daemon_needs, command_dep, check_dep]
fuzz_dep = declare_dependency(
  link_with: static_library('fuzz', fuzz_sources,
    objects: musterd.extract_objects(daemon_sources), dependencies: fuzz_needs),
  dependencies: fuzz_needs)

test('fuzz', executable('replay', 'replay.c', dependencies: fuzz_dep),
  args: meson.current_source_dir())

# One program each, since libFuzzer clears and reads the counters of all linked code for each input.
if get_option('fuzzers')
  foreach name : fuzz_targets
    executable('fuzz-' + name, 'entry.c', dependencies: fuzz_dep,
      c_args: '-DTARGET=fuzz_' + name, link_args: '-fsanitize=fuzzer')
  endforeach
else # So that it is compiled and linted.
  static_library('entry', 'entry.c', dependencies: base_dep, c_args: '-DTARGET=fuzz_bus')
endif
