client_includes = include_directories('../include')

libmuster = shared_library('muster',
  'agents.c', 'answer.c', 'bodies.c', 'chunks.c', 'client.c', 'connection.c', 'dial.c',
  'directory.c', 'document.c', 'exchange.c', 'from_wire.c', 'mentions.c', 'message_limit.c',
  'options.c', 'platform_info.c',
  'results.c', 'run.c', 'scenarios.c', 'to_wire.c', 'watch.c', 'words.c',
  'bulletins.c', 'keys.c', 'news_feed.c', 'world.c',
  'comeback/comeback.c', 'comeback/ledger.c', 'comeback/renewal.c',
  'conversations/asking.c', 'conversations/contract_net.c', 'conversations/conversation.c',
  'conversations/promises.c', 'conversations/responder.c', 'conversations/sorting.c',
  'mail/batch.c', 'mail/inbox.c', 'mail/incoming.c', 'mail/letter.c', 'mail/names.c',
  'mail/outgoing.c', 'mail/plain.c',
  'paths/find.c', 'paths/follow.c', 'paths/inquiry.c',
  include_directories: client_includes,
  dependencies: [proto_dep, certificate_dep],
  version: meson.project_version(),
  soversion: 0,
  install: true)

libmuster_dep = declare_dependency(
  link_with: libmuster, include_directories: [client_includes, base_includes])

install_subdir('../include/muster', install_dir: get_option('includedir'))

# Given as flags, not as the library, so that users need none of our dependencies' headers.
import('pkgconfig').generate(
  name: 'muster',
  description: 'Client library of the Muster crowd simulator',
  libraries: ['-L${libdir}', '-lmuster'])
