#include "daemon/log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void muster_log(const char *format, ...)
{
    char line[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    for (char *c = line; *c; c++)
        if (!isprint((unsigned char)*c))
            *c = '?';
    fprintf(stderr, "musterd: %s\n", line);
}
