embed = [find_program('python3'), files('report/embed.py')]
report_style = custom_target('report_style',
  input: [meson.project_source_root() / 'viewer/page/style/palette.css', 'report/style.css'],
  output: 'report_style.h',
  command: [embed, '@INPUT@', '@OUTPUT@'])

results_needs = [
  base_dep, libmuster_dep, dependency('geos'), dependency('jansson'), sql_dep]

results_dep = declare_dependency(
  link_with: static_library('results',
    'cautions.c', 'door_cautions.c', 'folder.c', 'recording_reader.c',
    'recording_writer.c', 'shapes.c', 'staged_file.c', 'summary.c', 'text.c',
    'collator.c', 'export/export.c', 'export/jupedsim.c', 'export/lines.c',
    'figures/congestion.c', 'figures/csv.c', 'figures/survey.c', 'figures/totals.c',
    'figures/tracks.c', 'figures/zone_use.c',
    'report/canvas.c', 'report/chart.c', 'report/curves.c', 'report/drawing.c', 'report/floors.c',
    'report/inputs.c', 'report/maps.c', 'report/page.c', 'report/plan.c', 'report/report.c',
    'report/tables.c', report_style,
    dependencies: results_needs),
  dependencies: results_needs)
