data = get_option('datadir')

# Under /usr, Debian's zsh reads no site-functions.
zsh_folder = get_option('prefix') == '/usr' ? 'vendor-completions' : 'site-functions'

foreach name, section : {'muster': '1', 'musterd': '8'}
  custom_target(name + '_manual',
    input: name + '.' + section + '.in',
    output: [name + '.' + section, name, name + '.fish', '_' + name],
    depend_files: ['completion.py', 'help_text.py', 'man_page.py'],
    command: [python, '-B', files('write.py'), name == 'muster' ? muster_program : musterd,
      '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: [get_option('mandir') / 'man' + section, data / 'bash-completion/completions',
      data / 'fish/vendor_completions.d', data / 'zsh' / zsh_folder])
endforeach
