daemon_sources += files('vitals.c')
