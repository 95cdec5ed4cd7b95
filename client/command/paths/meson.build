path_sources = files('answers.c', 'caption.c', 'inputs.c', 'path_command.c', 'picture.c')
path_sources += custom_target('picture_style',
  input: 'picture.css',
  output: 'picture_style.h',
  command: [embed, '@INPUT@', '@OUTPUT@'])
