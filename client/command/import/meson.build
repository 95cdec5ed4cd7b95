import_sources = files('command.c', 'draft.c', 'drawing.c', 'dxf.c', 'dxf_records.c', 'figure.c',
  'journeys.c', 'layers.c', 'openings.c', 'picture.c', 'plan.c', 'scenario_text.c', 'sites.c',
  'swings.c', 'units.c')
import_sources += custom_target('import_style',
  input: 'picture.css',
  output: 'import_style.h',
  command: [embed, '@INPUT@', '@OUTPUT@'])
