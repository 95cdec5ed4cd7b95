df_store_sources = files('matching.c', 'ordered_map.c', 'record.c', 'store.c')
daemon_sources += df_store_sources + files(
  'changes.c', 'df.c', 'file.c', 'restore.c', 'scribe.c', 'watchers.c')
