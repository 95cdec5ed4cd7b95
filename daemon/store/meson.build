daemon_sources += files('database.c')
daemon_needs += sql_dep
