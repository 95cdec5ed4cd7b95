paths_sources += files(
  'atlas.c', 'batch.c', 'by_planner.c', 'chart.c', 'drawing.c', 'goals.c', 'graphs.c', 'method.c',
  'on_grid.c', 'on_navmesh.c', 'survey.c', 'thresholds.c')
