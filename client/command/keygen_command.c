/* muster keygen: a pair of key files. */
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/text/utf8.h"
#include "client/command/commands.h"
#include "client/command/output.h"
#include "client/results/folder.h"
#include "proto/certificate.h"

enum { MAX_NAME_BYTES = 64 };

/* The daemon passes over hidden files. */
static muster_status check_name(const char *name, muster_error *error)
{
    if (!*name || *name == '.' || strchr(name, '/') || strlen(name) > MAX_NAME_BYTES)
        return muster_fail(error, MUSTER_INVALID,
                           "a key's name has 1 to %d bytes, no '/', and no '.' at its start; '%s' "
                           "will not do",
                           MAX_NAME_BYTES, name);
    return MUSTER_OK;
}

static muster_status write_both(const char *public_path, const char *secret_path,
                                const muster_certificate *made, muster_error *error)
{
    MUSTER_TRY(muster_certificate_write(secret_path, MUSTER_SECRET_FILE, made, error));
    muster_status status = muster_certificate_write(public_path, MUSTER_PUBLIC_FILE, made, error);
    if (status != MUSTER_OK)
        unlink(secret_path);
    return status;
}

muster_status command_keygen(invocation *call, muster_error *error)
{
    const char *name = call->given.operands[0], *folder = call->given.options[OPTION_OUT];
    MUSTER_TRY(check_name(name, error));
    char public_path[PATH_MAX], secret_path[PATH_MAX];
    snprintf(public_path, PATH_MAX, "%s/%s" MUSTER_PUBLIC_SUFFIX, folder, name);
    if (snprintf(secret_path, PATH_MAX, "%s/%s" MUSTER_SECRET_SUFFIX, folder, name) >= PATH_MAX)
        return muster_fail(error, MUSTER_INVALID, "the path of --out is too long");
    muster_certificate made;
    MUSTER_TRY(muster_certificate_generate(&made, error));
    MUSTER_TRY(folder_make(folder, error));
    MUSTER_TRY(write_both(public_path, secret_path, &made, error));

    if (call->json) {
        muster_utf8_repair(public_path);
        muster_utf8_repair(secret_path);
        output_json(json_pack("{ss ss ss}", "public_file", public_path, "secret_file", secret_path,
                              "public_key", made.public_key.text));
    } else {
        output_text(stdout, "Public, to hand out: %s\nSecret, to keep:     %s\n", public_path,
                    secret_path);
    }
    return MUSTER_OK;
}
