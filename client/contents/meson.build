contents_needs = [fipa_dep, libmuster_dep, dependency('jansson')]
contents_dep = declare_dependency(
  link_with: static_library('contents', 'contents.c', dependencies: contents_needs),
  dependencies: contents_needs)
