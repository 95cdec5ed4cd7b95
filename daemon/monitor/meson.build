daemon_sources += files('health.c', 'metrics.c', 'notify.c', 'probe.c', 'vitals.c')
