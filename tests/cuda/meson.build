fs = import('fs')
test_kinds = files('courier.c', 'gossip.c')

# The stand-in for the driver, which is never installed. Its device runs the same sources as a GPU.
stand_in_device = executable('stand-in-device', 'stand_in/device.c',
  link_whole: static_library('host_kernels', common_device_code, builtin_kinds, test_kinds,
    '../../examples/flock/flock.c',
    c_args: ['-include', meson.current_source_dir() / 'stand_in/as_host.h',
             '-Wno-missing-prototypes', '-Wno-unused-function'],
    dependencies: kernels_dep.partial_dependency(includes: true)),
  dependencies: kernels_dep, export_dynamic: true)

toolkit_headers = []
if nvcc.found()
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  toolkit_headers = ['-idirafter', toolkit / 'include', '-idirafter', '/usr/local/cuda/include']
endif

stand_in = shared_library('cuda', 'stand_in/driver.c', 'declarations.c',
  soversion: '1',
  c_args: ['-DSTAND_IN_DEVICE="@0@"'.format(stand_in_device.full_path()), toolkit_headers],
  dependencies: [base_dep, kernels_dep.partial_dependency(includes: true)])

on_stand_in = {'LD_LIBRARY_PATH': meson.current_build_dir(), 'CUDA_VISIBLE_DEVICES': '0'}

test('parity on the stand-in', parity, args: ['--agents', '500', '--ticks', '30'],
  env: on_stand_in, depends: [stand_in, stand_in_device], suite: 'slow')

if check_dep.found()
  kinds_for_tests = static_library('test_kinds', test_kinds, gpu_images.process(test_kinds),
    dependencies: kind_dep)
  foreach name : ['backends', 'gossip', 'meddling']
    test(name,
      executable('test_' + name, 'test_' + name + '.c', link_with: [kinds_for_tests, worlds],
        dependencies: [hall_dep, world_test_needs]),
      env: on_stand_in, depends: [stand_in, stand_in_device], suite: 'threaded', timeout: 120,
      priority: 1) # They are long, and would end the run on one processor.
  endforeach
  test('fields', executable('test_fields', 'test_fields.c', dependencies: grid_oracle_dep),
    env: on_stand_in, depends: [stand_in, stand_in_device], suite: 'threaded', timeout: 120)
endif
