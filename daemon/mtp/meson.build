daemon_sources += files('address.c', 'courier.c', 'desk.c', 'errand.c', 'gateway.c',
  'reception.c', 'routes.c', 'transfer.c', 'uplink.c')
daemon_needs += [fipa_dep, dependency('libcurl', version: '>= 7.84'), dependency('libmicrohttpd')]
