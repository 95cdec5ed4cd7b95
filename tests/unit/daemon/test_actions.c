#include "daemon/mail/actions.h"
#include "tests/unit/unit.h"

START_TEST(every_action_has_a_decision_on_who_may_ask)
{
    const ProtobufCFieldDescriptor *field = &muster__request__descriptor.fields[_i];
    const muster_action *action = muster_action_find(field->id);
    if (!(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)) {
        ck_assert_ptr_null(action);
        return;
    }
    ck_assert_msg(action, "decide in daemon/mail/actions.c who may ask for '%s'", field->name);
    ck_assert_msg(action->performative != MUSTER__PERFORMATIVE__REQUEST ||
                      action->right != MUSTER_FOR_OBSERVERS,
                  "'%s' is a request, which no observer may make", field->name);
}
END_TEST

START_TEST(all_else_is_denied)
{
    for (unsigned number = 0; number < 1000; number++)
        if (!protobuf_c_message_descriptor_get_field(&muster__request__descriptor, number))
            ck_assert_ptr_null(muster_action_find(number));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_action_has_a_decision_on_who_may_ask, 0,
                        (int)muster__request__descriptor.n_fields);
    tcase_add_test(tests, all_else_is_denied);
}
