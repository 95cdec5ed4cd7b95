kind_build_sources = [
  files('command.c', 'outline.c', 'recipe.c', 'unit.c'), kind_kit_header]
