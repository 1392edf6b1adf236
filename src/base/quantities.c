#include "base/quantities.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool scan_whole(const char **text, uint64_t *value)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *value = strtoull(*text, &end, 10);
    *text = end;
    return errno == 0;
}

bool scan_word(const char **text, const char *word)
{
    if (strncasecmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    return true;
}

bool scan_real(const char **text, double *value)
{
    const char *start = *text;
    if (!isdigit((unsigned char)*start) && *start != '.')
        return false;
    char *end;
    *value = strtod(start, &end);
    *text = end;
    bool decimal = strspn(start, "0123456789.eE+-") >= (size_t)(end - start);
    return end > start && decimal && isfinite(*value);
}

bool parse_whole(const char *text, uint64_t *value)
{
    uint64_t exponent = 0;
    if (!scan_whole(&text, value) || (scan_word(&text, "e") && !scan_whole(&text, &exponent)))
        return false;
    for (; exponent > 0 && *value > 0; exponent--)
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    return *text == '\0';
}

bool parse_real(const char *text, double *value)
{
    return scan_real(&text, value) && *text == '\0';
}

bool parse_bytes(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    double amount;
    if (!scan_real(&text, &amount))
        return false;
    text += strspn(text, " ");
    const char *prefix = *text ? strchr(prefixes, toupper((unsigned char)*text)) : NULL;
    if (prefix) {
        amount = ldexp(amount, 10 * (int)(prefix - prefixes + 1));
        text++;
    }
    bool says_bytes = (prefix && scan_word(&text, "iB")) || scan_word(&text, "B");
    if (*text || !(prefix || says_bytes || amount == 0) || amount >= 0x1p63)
        return false;
    *bytes = (uint64_t)amount;
    return true;
}

static bool parse_clock(const char *text, double *seconds)
{
    uint64_t days = 0, fields[3];
    bool has_days = strchr(text, '-');
    if (has_days && !(scan_whole(&text, &days) && scan_word(&text, "-")))
        return false;
    int count = 0;
    do {
        if (!scan_whole(&text, &fields[count]) || (count > 0 && fields[count] >= MINUTE))
            return false;
    } while (++count < 3 && scan_word(&text, ":"));

    double unit = has_days || count == 3 ? HOUR : MINUTE;
    *seconds = (double)days * DAY;
    for (int at = 0; at < count; at++, unit /= MINUTE)
        *seconds += (double)fields[at] * unit;
    return *text == '\0';
}

static bool parse_with_units(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"min", MINUTE}, {"d", DAY}, {"h", HOUR}, {"m", MINUTE}, {"s", 1}};

    *seconds = 0;
    do {
        double amount;
        if (!scan_real(&text, &amount))
            return false;
        size_t unit = 0;
        while (!scan_word(&text, units[unit].name))
            if (++unit == sizeof units / sizeof *units)
                return false;
        *seconds += amount * units[unit].seconds;
    } while (*text);
    return isfinite(*seconds);
}

bool parse_seconds(const char *text, double *seconds)
{
    return parse_real(text, seconds) || parse_with_units(text, seconds) ||
           parse_clock(text, seconds);
}

int find_word(const char *const *words, int count, const char *text, size_t length,
              struct error *error)
{
    char list[sizeof error->message] = "";
    for (int at = 0; at < count; at++) {
        if (strlen(words[at]) == length && strncasecmp(words[at], text, length) == 0)
            return at;
        const char *joint = at == 0 ? "" : at < count - 1 ? ", " : " or ";
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", joint, words[at]);
    }
    error_set(error, FAULT_REFUSED, "%s", list);
    return -1;
}
