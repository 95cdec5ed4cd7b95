paths_sources += files('building.c', 'over_stairs.c', 'stairwells.c', 'tighten.c', 'tour.c')
