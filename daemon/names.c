#include "daemon/names.h"

#include <string.h>
#include <strings.h>

#include "base/text/utf8.h"
#include "proto/wire.h"

static bool has_control_character(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (c[0] < 0x20 || c[0] == 0x7F || (c[0] == 0xC2 && c[1] < 0xA0))
            return true;
    return false;
}

static muster_status check_name(const char *what, const char *name, size_t longest,
                                const char *separators, muster_error *error)
{
    size_t size = strlen(name);
    if (size == 0 || size > longest)
        return muster_fail(error, MUSTER_INVALID, "%s's name must have 1 to %zu bytes, not %zu",
                           what, longest, size);
    if (!muster_utf8_valid(name) || has_control_character(name))
        return muster_fail(error, MUSTER_INVALID,
                           "%s's name must be UTF-8 text without control characters", what);
    const char *separator = strpbrk(name, separators);
    if (separator)
        return muster_fail(error, MUSTER_INVALID,
                           "%s cannot be called '%s', since '%c' divides the names of agents; "
                           "use '-' instead",
                           what, name, *separator);
    return MUSTER_OK;
}

static muster_status check_unreserved(const char *name, muster_error *error)
{
    if (muster_service_named(name))
        return muster_fail(error, MUSTER_INVALID,
                           "FIPA reserves the name '%s' for the platform; choose another", name);
    return MUSTER_OK;
}

muster_status muster_check_platform_name(const char *name, muster_error *error)
{
    return check_name("a platform", name, MUSTER_MAX_NAME_BYTES, "@", error);
}

muster_status muster_check_world_name(const char *name, muster_error *error)
{
    MUSTER_TRY(check_unreserved(name, error));
    return check_name("a world", name, MUSTER_MAX_NAME_BYTES, ".@", error);
}

muster_status muster_check_agent_name(const char *what, const char *name, muster_error *error)
{
    MUSTER_TRY(check_unreserved(name, error));
    return check_name(what, name, MUSTER_MAX_AGENT_NAME_BYTES, "@", error);
}

muster_status muster_check_foreign_name(const char *name, const char *platform, muster_error *error)
{
    MUSTER_TRY(check_name("an agent", name, MUSTER_MAX_ECHOED_BYTES, "", error));
    const char *at = strrchr(name, '@');
    if (!at || *name == '@' || !at[1] || strcasecmp(at + 1, platform) == 0)
        return muster_fail(error, MUSTER_INVALID, "'%s' is no name of another platform's agent",
                           name);
    return MUSTER_OK;
}

const char *muster_service_named(const char *name)
{
    if (strcasecmp(name, MUSTER_AMS) == 0)
        return MUSTER_AMS;
    return strcasecmp(name, MUSTER_DF) == 0 ? MUSTER_DF : NULL;
}

bool muster_is_an_ams(const char *name)
{
    size_t size = strlen(MUSTER_AMS);
    return strcspn(name, "@") == size && strncasecmp(name, MUSTER_AMS, size) == 0;
}

size_t muster_short_name_size(const char *name, const char *platform)
{
    const char *at = strrchr(name, '@');
    return at && strcmp(at + 1, platform) == 0 ? (size_t)(at - name) : strlen(name);
}

const char *muster_shorten(char *name, const char *platform)
{
    size_t size = muster_short_name_size(name, platform);
    if (name + size == strchr(name, '@'))
        name[size] = '\0';
    const char *service = muster_service_named(name);
    return service ? service : name;
}

const char *muster_shorten_copy(muster_full_name copy, const char *name, const char *platform)
{
    return muster_shorten(memcpy(copy, name, strlen(name) + 1), platform);
}

char *muster_qualify(muster_full_name full, const char *name, const char *platform)
{
    char *end = mempcpy(full, name, strnlen(name, MUSTER_MAX_ECHOED_BYTES));
    *end = '\0';
    if (*name && !strchr(name, '@')) {
        *end++ = '@';
        memcpy(end, platform, strlen(platform) + 1);
    }
    return full;
}
