paths_sources = []

# Each adds to that list.
foreach folder : ['navmesh', 'grid', 'search', 'smooth', 'chart', 'stairs']
  subdir(folder)
endforeach
