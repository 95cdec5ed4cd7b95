kernels_includes = include_directories('include')
python = find_program('python3')

subdir('cuda')
subdir('install')
kernels_needs = [base_dep, cc.find_library('dl', required: false)]

kernels_dep = declare_dependency(
  link_with: static_library('kernels',
    'crowd.c', 'lineup.c', 'lives.c', 'platform.c', 'rows.c',
    'cpu/cpu.c', 'cpu/glimpse.c', 'cpu/lean.c', 'cpu/portraitist.c', 'cpu/sorted.c',
    'cpu/strips.c', 'cpu/surveyor.c', cuda_sources,
    'fields/flood.c', 'fields/nodes.c', 'fields/on_cpu.c', 'fields/on_gpu.c',
    'mail/broadcasts.c', 'mail/postroom.c',
    'routes/book.c', 'routes/delaunay.c', 'routes/errands.c', 'routes/field.c', 'routes/mesh.c',
    'routes/crossings.c', 'routes/to_point.c',
    'routes/solver/beams.c', 'routes/solver/rivals.c', 'routes/solver/shadows.c',
    'space/clearance.c', 'space/index.c', 'space/lattice.c', 'space/outline.c', 'space/walls.c',
    'stage/stagehand.c', 'stairs/portal.c',
    include_directories: kernels_includes, dependencies: kernels_needs),
  include_directories: kernels_includes,
  dependencies: kernels_needs)

# The recipe for kinds, each in a file that bears its name:
#   static_library(NAME, kinds, gpu_images.process(kinds), dependencies: kind_dep)
kind_dep = declare_dependency(compile_args: '-DMUSTER_HAS_GPU_IMAGE', dependencies: kernels_dep)
