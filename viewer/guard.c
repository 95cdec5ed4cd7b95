#include "viewer/guard.h"

#include <arpa/inet.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { RANDOM_BYTES = 24 };

muster_status guard_make_token(viewer_token *token, muster_error *error)
{
    if (sodium_init() < 0)
        return muster_fail(error, MUSTER_FAILED, "cannot get random numbers for a token");
    unsigned char bytes[RANDOM_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(token->text, sizeof token->text, bytes, sizeof bytes);
    return MUSTER_OK;
}

/* NULL unless the text starts so. */
static const char *after(const char *text, const char *start)
{
    return text && strncasecmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

bool guard_admits_token(const viewer_token *token, const char *authorization)
{
    const char *shown = after(authorization, "Bearer ");
    const size_t size = strlen(token->text);
    return shown && strlen(shown) == size && sodium_memcmp(shown, token->text, size) == 0;
}

bool guard_admits_scraper(const viewer_token *token, const char *authorization)
{
    unsigned char digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, (const unsigned char *)token->text, strlen(token->text));
    viewer_token lesser;
    sodium_bin2hex(lesser.text, sizeof lesser.text, digest, sizeof digest);
    return guard_admits_token(&lesser, authorization);
}

/* NULL unless the text starts with an address in 127.0.0.0/8. */
static const char *after_loopback_number(const char *host)
{
    const size_t size = strcspn(host, ":");
    char number[INET_ADDRSTRLEN + 1];
    snprintf(number, sizeof number, "%.*s", (int)size, host);
    struct in_addr address;
    const bool is_loopback = inet_pton(AF_INET, number, &address) == 1 &&
                             ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return is_loopback ? host + size : NULL;
}

bool guard_admits_host(const char *host)
{
    if (!host)
        return false;
    const char *port = after(host, "localhost");
    port = port ? port : after(host, "[::1]");
    port = port ? port : after_loopback_number(host);
    return port && (!*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]));
}

bool guard_admits_origin(const char *host, const char *origin)
{
    const char *its_host = after(origin, "http://");
    return !origin || (its_host && strcasecmp(its_host, host) == 0);
}

bool guard_admits_site(const char *sec_fetch_site)
{
    return !sec_fetch_site || strcmp(sec_fetch_site, "same-origin") == 0 ||
           strcmp(sec_fetch_site, "none") == 0;
}
