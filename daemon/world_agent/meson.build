daemon_sources += files(
  'agent.c', 'behaviour.c', 'census.c', 'commands.c', 'document.c', 'embodiment.c', 'feeds.c',
  'mail_text.c', 'outsiders.c', 'queries.c', 'recorder.c', 'relay.c', 'report.c', 'run.c',
  'inputs.c', 'life.c', 'plans.c', 'sights.c', 'timekeeper.c',
  'bulletins.c', 'spool.c', 'subscribers.c',
  'durable/intake.c', 'durable/journal.c', 'durable/keepsakes.c', 'durable/letters.c',
  'durable/restore.c', 'durable/tenure.c')
