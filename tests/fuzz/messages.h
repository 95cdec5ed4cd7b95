/* What the targets expect of the messages that they read. */
#ifndef MUSTER_TESTS_FUZZ_MESSAGES_H
#define MUSTER_TESTS_FUZZ_MESSAGES_H

#include "proto/fipa/agent_id.h"
#include "tests/fuzz/fuzz.h"

extern const muster_home fuzz_home;

/* The daemon would unpack it. */
void expect_fit_for_the_bus(const ProtobufCMessage *message, muster_arena *arena);
/* `written` is shown if they differ. */
void expect_same(const ProtobufCMessage *a, const ProtobufCMessage *b, const char *written,
                 muster_arena *arena);
/* Changes what the string form changes: extensions start with "X-", and dates have limits. */
void respell_as_written(Muster__Message *message, muster_arena *arena);
void respell_agent_as_written(Muster__AgentId *agent, muster_arena *arena);

#endif
