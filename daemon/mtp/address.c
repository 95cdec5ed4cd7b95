#include "daemon/mtp/address.h"

#include <ctype.h>
#include <curl/curl.h>
#include <string.h>

#include "proto/fipa/term.h"

char *muster_url_normalise(const char *url)
{
    if (strncasecmp(url, "http://", strlen("http://")) != 0 || strpbrk(url, "@?#\\") ||
        !muster_term_is_plain(url))
        return NULL;
    CURLU *parsed = curl_url();
    char *host = NULL, *port = NULL, *path = NULL;
    muster_buffer normal = {0};
    if (parsed && curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK &&
        curl_url_get(parsed, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
        curl_url_get(parsed, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) == CURLUE_OK &&
        curl_url_get(parsed, CURLUPART_PATH, &path, 0) == CURLUE_OK) {
        for (char *c = host; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        muster_buffer_format(&normal, "http://%s:%s%s", host, port, path);
    }
    curl_free(host);
    curl_free(port);
    curl_free(path);
    curl_url_cleanup(parsed);
    return normal.items;
}
