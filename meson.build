project('muster', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'libdir=lib'])

cc = meson.get_compiler('c')

# Without contraction, every instruction set and the GPU round alike. The other two -f flags
# change no result, and the kernels do not vectorise without them.
float_flags = ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']
add_project_arguments(
  '-D_GNU_SOURCE', '-DMUSTER_VERSION="@0@"'.format(meson.project_version()),
  float_flags, '-fvisibility=hidden',
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
  language: 'c')

# Under /usr the loader finds libmuster by itself.
programs_rpath = get_option('prefix') == '/usr' ? '' : '$ORIGIN/..' / get_option('libdir')

subdir('base')
subdir('kernels')
subdir('agents')
if not get_option('kernels_only')
  subdir('world')
  subdir('proto')
  subdir('client/lib')
  subdir('client/contents')
  subdir('client/results')
  subdir('viewer')
  subdir('daemon')
  subdir('client')
  subdir('deploy')
endif
if not get_option('tests').disabled()
  subdir('tests')
endif
