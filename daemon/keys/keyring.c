#include "daemon/keys/keyring.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "daemon/log.h"

#define SERVER "server"
#define GATEWAY "gateway"

static const char *const subfolders[] = {
    [MUSTER_OBSERVER] = "observers", [MUSTER_ADMINISTRATOR] = "admins"};

typedef struct {
    muster_key key;
    muster_role role;
} entry;

struct muster_keyring {
    const char *folder;
    muster_certificate own;
    MUSTER_ARRAY(entry) entries; /* By owner. None is ever removed. */
};

static entry *find(const muster_keyring *keyring, const muster_key *key)
{
    for (size_t i = 0; i < keyring->entries.count; i++)
        if (strcmp(keyring->entries.items[i].key.text, key->text) == 0)
            return &keyring->entries.items[i];
    return NULL;
}

static bool ends_with(const char *name, const char *suffix)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, suffix) == 0;
}

static bool is_anyones(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && (file.st_mode & S_IWOTH);
}

static muster_status allow(muster_keyring *keyring, const char *path, muster_role role,
                           muster_error *error)
{
    const muster_source whole = {path, 0};
    struct stat file;
    if (!ends_with(path, MUSTER_PUBLIC_SUFFIX))
        return muster_reject(error, whole,
                             "only NAME.key is read, here and in observers/ and admins/");
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode)) /* A pipe would stop the bus. */
        return muster_reject(error, whole, "it is not a plain file");
    if (is_anyones(path))
        return muster_reject(error, whole,
                             "every user of this machine can change it; run chmod o-w on it");
    muster_certificate read;
    MUSTER_TRY(muster_certificate_read(path, MUSTER_PUBLIC_FILE, &read, error));
    if (strcmp(read.public_key.text, keyring->own.public_key.text) == 0)
        return MUSTER_OK; /* The daemon is no client of its own. */

    entry *known = find(keyring, &read.public_key);
    if (known && known->role != MUSTER_NOBODY)
        return muster_reject(error, whole,
                             "another file has the same key, and the lesser role counts");
    if (known)
        known->role = role;
    else
        MUSTER_PUSH(keyring->entries, (entry){read.public_key, role});
    return MUSTER_OK;
}

static int may_be_a_key(const struct dirent *file)
{
    return file->d_name[0] != '.' && !ends_with(file->d_name, MUSTER_SECRET_SUFFIX) &&
           strcmp(file->d_name, subfolders[MUSTER_OBSERVER]) != 0 &&
           strcmp(file->d_name, subfolders[MUSTER_ADMINISTRATOR]) != 0;
}

static void read_role(muster_keyring *keyring, muster_role role)
{
    const char *subfolder = subfolders[role];
    char folder[PATH_MAX], path[PATH_MAX + NAME_MAX + 1];
    snprintf(folder, sizeof folder, "%s%s%s", keyring->folder, subfolder ? "/" : "",
             subfolder ? subfolder : "");
    if (is_anyones(folder)) {
        muster_log_error("no key in %s is allowed, since every user of this machine can add one; "
                         "run chmod o-w on it",
                         folder);
        return;
    }
    struct dirent **files = NULL;
    const int count = scandir(folder, &files, may_be_a_key, alphasort);
    if (count < 0 && (errno != ENOENT || !subfolder))
        muster_log_error("no key in %s is allowed, since it cannot be read: %m", folder);
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%s", folder, files[i]->d_name);
        muster_error error;
        if (allow(keyring, path, role, &error) != MUSTER_OK)
            muster_log_warning("ignoring %s", error.message);
        free(files[i]);
    }
    free(files);
}

void muster_keyring_reread(muster_keyring *keyring)
{
    for (size_t i = 0; i < keyring->entries.count; i++)
        keyring->entries.items[i].role = MUSTER_NOBODY;
    for (muster_role role = MUSTER_OBSERVER; role <= MUSTER_ADMINISTRATOR; role++)
        read_role(keyring, role);

    size_t counts[MUSTER_ADMINISTRATOR + 1] = {0};
    for (size_t i = 0; i < keyring->entries.count; i++)
        counts[keyring->entries.items[i].role]++;
    muster_log("keys allowed by %s: observers %zu, users %zu, administrators %zu", keyring->folder,
               counts[MUSTER_OBSERVER], counts[MUSTER_USER], counts[MUSTER_ADMINISTRATOR]);
}

muster_status muster_keyring_open(const char *folder, muster_keyring **keyring, muster_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" SERVER MUSTER_SECRET_SUFFIX, folder);
    struct stat file;
    if (stat(path, &file) != 0)
        return muster_fail(error, MUSTER_INVALID,
                           "cannot read the daemon's own key, '%s': %m; make it with 'muster "
                           "keygen " SERVER " --out %s'",
                           path, folder);
    if (file.st_mode & (S_IROTH | S_IWOTH))
        return muster_fail(error, MUSTER_INVALID,
                           "every user of this machine can get at '%s'; run chmod 600 on it", path);
    if (is_anyones(folder))
        return muster_fail(error, MUSTER_INVALID,
                           "every user of this machine can put a key in '%s'; run chmod o-w on it",
                           folder);
    muster_keyring opened = {.folder = folder};
    MUSTER_TRY(muster_certificate_read(path, MUSTER_SECRET_FILE, &opened.own, error));
    muster_keyring_reread(&opened);
    *keyring = muster_copy(&opened, 1, sizeof opened);
    return MUSTER_OK;
}

void muster_keyring_close(muster_keyring *keyring)
{
    if (keyring)
        free(keyring->entries.items);
    free(keyring);
}

const muster_key *muster_keyring_secret(const muster_keyring *keyring)
{
    return &keyring->own.secret_key;
}

muster_caller muster_keyring_find(const muster_keyring *keyring, const muster_key *key)
{
    const entry *known = find(keyring, key);
    if (!known)
        return (muster_caller){0};
    return (muster_caller){known->role,
                           MUSTER_FIRST_KEY_OWNER + (muster_owner)(known - keyring->entries.items)};
}

muster_role muster_keyring_role(const muster_keyring *keyring, muster_owner owner)
{
    return keyring->entries.items[owner - MUSTER_FIRST_KEY_OWNER].role;
}

muster_key muster_keyring_name_owner(const muster_keyring *keyring, muster_owner owner)
{
    if (owner >= MUSTER_FIRST_KEY_OWNER)
        return keyring->entries.items[owner - MUSTER_FIRST_KEY_OWNER].key;
    return owner == MUSTER_GATEWAY_OWNER ? (muster_key){GATEWAY} : (muster_key){""};
}

muster_owner muster_keyring_owner_named(muster_keyring *keyring, const char *name)
{
    if (strcmp(name, GATEWAY) == 0)
        return MUSTER_GATEWAY_OWNER;
    if (!keyring || strlen(name) != MUSTER_KEY_LETTERS)
        return MUSTER_KEYLESS_OWNER;
    muster_key key;
    memcpy(key.text, name, sizeof key.text);
    if (!find(keyring, &key))
        MUSTER_PUSH(keyring->entries, (entry){key, MUSTER_NOBODY});
    return muster_keyring_find(keyring, &key).owner;
}
