#include "daemon/world_agent/mail_text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text/text.h"
#include "base/text/utf8.h"
#include "daemon/world_agent/quotas.h"

#define BLANKS " \t\r\n"
#define MISREAD(error, format, ...)                                                          \
    muster_fail(error, MUSTER_INVALID,                                                       \
                format "; mail for a batched agent is a word and up to four numbers, as in " \
                       "'alarm 12.5 3'",                                                     \
                __VA_ARGS__)

static muster_status read_topic(const char *word, uint64_t *topic, muster_error *error)
{
    size_t size = strlen(word);
    if (size > MUSTER_TOPIC_BYTES)
        return MISREAD(error, "the topic '%s' is longer than %d bytes", word, MUSTER_TOPIC_BYTES);
    *topic = 0;
    for (size_t i = 0; i < size; i++)
        *topic |= (uint64_t)(unsigned char)word[i] << 8 * i;
    if (strcmp(muster_mail_write_topic(*topic).text, word) != 0)
        return MISREAD(error, "the topic %s", "holds a control character");
    return MUSTER_OK;
}

muster_status muster_mail_read(const void *content, size_t size, muster_mail *mail,
                               muster_error *error)
{
    char text[MUSTER_MAX_MAIL_TEXT_BYTES + 1] = "", *rest;
    if (size > MUSTER_MAX_MAIL_TEXT_BYTES)
        return MISREAD(error, "the content is longer than %d bytes", MUSTER_MAX_MAIL_TEXT_BYTES);
    if (size > 0)
        memcpy(text, content, size);
    if (strlen(text) != size || !muster_utf8_valid(text))
        return MISREAD(error, "the content %s", "is not text");
    const char *word = strtok_r(text, BLANKS, &rest);
    if (!word)
        return MISREAD(error, "the content %s", "is empty");
    MUSTER_TRY(read_topic(word, &mail->topic, error));

    memset(mail->values, 0, sizeof mail->values);
    for (size_t i = 0; (word = strtok_r(NULL, BLANKS, &rest)); i++) {
        double number;
        if (!muster_text_to_number(word, &number) || !isfinite(strtof(word, NULL)))
            return MISREAD(error, "'%s' is not a number that fits a float",
                           muster_excerpt_of(word).text);
        if (i == MUSTER_MAIL_VALUES)
            return MISREAD(error, "'%s' is a number too many", word);
        mail->values[i] = strtof(word, NULL);
    }
    return MUSTER_OK;
}

muster_mail_text muster_mail_write_topic(uint64_t topic)
{
    muster_mail_text word = {"?"};
    for (size_t i = 0; topic; i++, topic >>= 8) {
        unsigned char byte = (unsigned char)topic;
        word.text[i] = (char)(byte <= ' ' || byte == 0x7f ? '?' : byte);
    }
    muster_utf8_repair(word.text);
    return word;
}

muster_mail_text muster_mail_write(const muster_mail *mail)
{
    muster_mail_text written = muster_mail_write_topic(mail->topic);
    for (size_t i = 0; i < MUSTER_MAIL_VALUES; i++) {
        size_t used = strlen(written.text);
        char *end = written.text + used;
        /* A NaN's sign differs between back ends. */
        float value = isnan(mail->values[i]) ? NAN : mail->values[i];
        int digits = FLT_DIG;
        do
            snprintf(end, sizeof written.text - used, " %.*g", digits, (double)value);
        while (digits++ < FLT_DECIMAL_DIG && strtof(end, NULL) != value);
    }
    return written;
}
