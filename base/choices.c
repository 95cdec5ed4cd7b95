#include "base/choices.h"

#include <stdio.h>
#include <string.h>

enum { ROOM_FOR_THE_REST = 40 };

void muster_choices_add(muster_choices *choices, const char *name)
{
    size_t used = choices->listed_bytes, room = sizeof choices->text - used;
    if (choices->unlisted > 0 || strlen(name) + ROOM_FOR_THE_REST > room)
        snprintf(choices->text + used, room, " and %zu more", ++choices->unlisted);
    else
        choices->listed_bytes +=
            (size_t)snprintf(choices->text + used, room, "%s'%s'", used ? ", " : "", name);
}
