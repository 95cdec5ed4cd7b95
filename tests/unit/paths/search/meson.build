foreach name : ['planners', 'properties', 'published']
  test('search_' + name, executable('test_' + name, 'test_' + name + '.c', 'site.c',
    dependencies: grid_oracle_dep), suite: name == 'published' ? 'slow' : 'paths', timeout: 120)
endforeach
