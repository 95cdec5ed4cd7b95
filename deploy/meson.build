documentation = get_option('datadir') / 'doc/muster'
install_data('../README.md', install_dir: documentation)
install_subdir('../docs', install_dir: documentation, exclude_files: 'picture.py')
install_subdir('../examples', install_dir: documentation)
install_subdir('service', install_dir: documentation / 'deploy')

# They are written from what the programs print.
if meson.can_run_host_binaries()
  subdir('manual')
endif
