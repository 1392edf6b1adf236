#include "results/fields.h"

#include <string.h>

enum { LEAST_DECIMALS = 6, MOST_DECIMALS = 9, MICROSECONDS = 1000000, BILLION = 1000000000 };

char *field_text(char *at, const char *text, char separator)
{
    bool reads_as_comment = *text && strchr("#%/", *text);
    bool quoted = reads_as_comment || strchr(text, separator) || strpbrk(text, "\"\n\r");
    if (quoted)
        *at++ = '"';
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@\t\r", first)) // a formula
        *at++ = '\'';
    for (; *text; text++) {
        if (*text == '"')
            *at++ = '"';
        *at++ = *text;
    }
    if (quoted)
        *at++ = '"';
    return at;
}

static char *put_digits(char *at, uint64_t value, int digits)
{
    for (int place = digits - 1; place >= 0; place--, value /= 10)
        at[place] = (char)('0' + value % 10);
    return at + digits;
}

char *field_count(char *at, uint64_t count)
{
    int digits = 1;
    for (uint64_t rest = count; rest >= 10; rest /= 10)
        digits++;
    return put_digits(at, count, digits);
}

char *field_cost(char *at, int64_t cost, int64_t scale)
{
    if (cost == COST_NONE)
        return at;
    if (cost % scale == 0)
        return field_count(at, (uint64_t)(cost / scale));
    uint64_t billionths = (uint64_t)((double)(cost % scale) / (double)scale * BILLION + 0.5);
    at = field_count(at, (uint64_t)(cost / scale) + billionths / BILLION);
    *at++ = '.';
    at = put_digits(at, billionths, MOST_DECIMALS);
    for (int decimals = MOST_DECIMALS; decimals > LEAST_DECIMALS && at[-1] == '0'; decimals--)
        at--;
    return at;
}

char *field_seconds(char *at, double seconds)
{
    // A damaged file can hold any number, and not every one converts to an integer.
    double scaled = seconds * MICROSECONDS + 0.5;
    uint64_t microseconds = scaled > 0 && scaled < (double)INT64_MAX ? (uint64_t)scaled : 0;
    at = field_count(at, microseconds / MICROSECONDS);
    *at++ = '.';
    return put_digits(at, microseconds, LEAST_DECIMALS);
}
