#include "client/lib/keys.h"

#include <string.h>
#include <zmq.h>

#include "client/lib/client.h"

muster_status muster_use_keys(muster_client *client, const char *key_file,
                              const char *server_key_file, muster_error *error)
{
    if (!key_file != !server_key_file)
        return muster_fail(error, MUSTER_INVALID,
                           "give both your key and the server's, or neither");
    muster_certificate own = {0}, server = {0};
    if (key_file) {
        MUSTER_TRY(muster_certificate_read(key_file, MUSTER_SECRET_FILE, &own, error));
        MUSTER_TRY(muster_certificate_read(server_key_file, MUSTER_PUBLIC_FILE, &server, error));
    }
    client->next_keys = (client_keys){own, server.public_key};
    return MUSTER_OK;
}

static bool set_key(void *socket, int option, const muster_key *key)
{
    return zmq_setsockopt(socket, option, key->text, sizeof key->text) == 0;
}

bool keys_apply(const client_keys *keys, void *socket, const char *endpoint)
{
    if (!*keys->server.text || !connection_is_tcp(endpoint))
        return true;
    return set_key(socket, ZMQ_CURVE_PUBLICKEY, &keys->own.public_key) &&
           set_key(socket, ZMQ_CURVE_SECRETKEY, &keys->own.secret_key) &&
           set_key(socket, ZMQ_CURVE_SERVERKEY, &keys->server);
}

/* A daemon names only an unknown key as its reason. For the rest, it just hangs up. */
muster_status keys_judge_handshake(const client_keys *keys, int event, const char *endpoint,
                                   muster_error *error)
{
    if (!(event & HANDSHAKE_FAILURES) || !connection_is_tcp(endpoint))
        return MUSTER_OK;
    if (!*keys->server.text)
        return muster_fail(error, MUSTER_REFUSED,
                           "%s hung up on a client with no key; if it is a musterd with --keys, "
                           "give your key and the server's",
                           endpoint);
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH)
        return muster_fail(error, MUSTER_REFUSED,
                           "the daemon at %s does not allow your key; its operator must put your "
                           "NAME.key in the folder of --keys, and send it SIGHUP",
                           endpoint);
    return muster_fail(error, MUSTER_REFUSED,
                       "%s hung up: either the server key is not this daemon's server.key, or it "
                       "runs without --keys",
                       endpoint);
}
