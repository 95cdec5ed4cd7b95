nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))

# Other GPUs compile the PTX. Diagnostic 177 is about functions that only the host uses.
nvcc_flags = ['--fmad=false', '--diag-suppress=177', '-Xfatbin=-compress-all',
  '--gpu-architecture=compute_75', '--gpu-code=' + ','.join(get_option('gpus') + ['compute_75'])]

nvcc_command = []
if nvcc.found()
  nvcc_command = [nvcc.full_path()] + nvcc_flags
  foreach folder : ['.', 'base/include', 'kernels/include']
    nvcc_command += '-I' + (meson.project_source_root() / folder)
  endforeach
  if get_option('werror')
    nvcc_command += '--Werror=all-warnings'
  endif
endif

# Turns NAME.c into the array muster_image_NAME.
gpu_images = generator(python,
  output: '@BASENAME@_image.c',
  depfile: '@BASENAME@_image.d',
  arguments: [meson.current_source_dir() / 'image.py', '@INPUT@', '@OUTPUT@', '@DEPFILE@']
    + nvcc_command)

common_device_code = files('common.c', '../fields/wave.c')
cuda_sources = [
  files('cuda.c', 'driver.c', 'framer.c', 'gpu.c', 'queue.c', 'scene_copy.c', 'sort.c'),
  gpu_images.process(common_device_code)]
