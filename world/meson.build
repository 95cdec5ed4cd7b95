geometry_needs = [base_dep, dependency('geos', version: '>= 3.11')]
geometry_dep = declare_dependency(
  link_with: static_library('geometry', 'geometry/geos.c', dependencies: geometry_needs),
  dependencies: geometry_needs)

subdir('scenario')
subdir('paths')

world_needs = [kernels_dep, scenario_dep]
world_dep = declare_dependency(
  link_with: static_library('world',
    'allowance.c', 'board.c', 'bodies.c', 'dispatch.c', 'events.c', 'gates.c', 'helm.c',
    'itinerary.c', 'ledger.c', 'navigation.c', 'observe.c', 'society.c', 'spawn.c', 'terrain.c',
    'wayfinder.c', 'world.c', 'hazards.c', 'zones.c',
    'choice/bearing.c', 'choice/canvass.c', 'choice/choice.c', 'choice/forecast.c',
    'choice/guidebook.c', 'choice/necks.c', 'choice/round.c', 'choice/streams.c',
    'choice/throng.c', 'choice/options.c', 'choice/trail.c',
    'snapshot/accounts.c', 'snapshot/escorts.c', 'snapshot/groups.c', 'snapshot/in_flight.c',
    'snapshot/premises.c', 'snapshot/rows.c', 'snapshot/snapshot.c',
    'sheet.c', 'spectator.c', 'stairs.c', 'storeys.c',
    'code/cautions.c', 'code/widths.c', 'people/population.c',
    'parties.c', 'sources/entry.c', 'sources/sources.c',
    'dense_areas.c', 'queues.c', paths_sources,
    'geometry/clusters.c', 'geometry/piecewise.c', 'geometry/shapes.c',
    'people/casting.c', 'people/goals.c', 'people/ground.c',
    'people/headcount.c', 'people/listed.c', 'people/occupancy.c', 'people/recruit.c',
    'people/scattered.c', 'people/ways.c',
    'people/traits.c',
    dependencies: world_needs),
  dependencies: world_needs)
