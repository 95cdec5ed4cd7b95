scenario_needs = [geometry_dep, yaml_dep, dependency('jansson')]
scenario_dep = declare_dependency(
  link_with: static_library('scenario',
    'distribution.c', 'event.c', 'goal.c', 'group.c', 'obstacles.c', 'positions.c', 'reader.c', 'scenario.c',
    'floor.c', 'stair.c', 'stair_end.c',
    'coming.c', 'presets.c', 'condition.c', 'site.c', 'via.c',
    'shape/geojson.c', 'shape/grid_map.c', 'shape/shape.c', 'shape/sketch.c', 'shape/wkt.c',
    'tuning.c', 'zone.c',
    dependencies: scenario_needs),
  dependencies: scenario_needs)
