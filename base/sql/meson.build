sql_needs = [base_dep, dependency('sqlite3')]
sql_dep = declare_dependency(
  link_with: static_library('sql', 'database.c', dependencies: sql_needs),
  dependencies: sql_needs)
