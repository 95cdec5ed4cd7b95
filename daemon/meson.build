daemon_sources = files('config.c', 'names.c', 'option_table.c', 'options.c', 'token_file.c',
  'trimmer.c', 'window.c',
  'ams/ams.c', 'ams/descriptions.c', 'ams/enrolment.c', 'ams/life.c', 'ams/overview.c',
  'ams/homecoming.c', 'ams/ownership.c', 'ams/registry.c', 'ams/search.c', 'ams/takeover.c',
  'ams/worlds.c',
  'bus/bus.c', 'bus/doorman.c', 'bus/endpoint.c', 'bus/entrance.c', 'bus/express.c', 'bus/intake.c',
  'bus/journey.c', 'bus/listener.c', 'bus/poller.c', 'bus/router.c', 'bus/stream.c', 'bus/vetting.c',
  'keys/keyring.c', 'log.c',
  'mail/actions.c', 'mail/answer.c', 'mail/answered.c',
  'mail/letter.c', 'mail/mailbox.c', 'mail/outbox.c',
  'post/backlog.c', 'post/connections.c', 'post/custody.c', 'post/post.c', 'post/sniffers.c')
daemon_needs = [
  world_dep, agents_dep, proto_dep, viewer_dep, certificate_dep, dependency('libczmq'),
  dependency('libsodium')]

# Each adds to those two lists.
foreach folder : ['df', 'kinds', 'monitor', 'mtp', 'paths', 'store', 'world_agent']
  subdir(folder)
endforeach

musterd = executable('musterd', 'main.c', 'descriptors.c', daemon_sources,
  dependencies: daemon_needs, install: true, install_rpath: programs_rpath)
