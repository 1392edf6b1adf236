#include "cli/progress_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/quantities.h"

PRINTF_LIKE(2) static void append(char text[PROGRESS_TEXT], const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, PROGRESS_TEXT - used, format, arguments);
    va_end(arguments);
}

static void append_duration(char text[PROGRESS_TEXT], double exact)
{
    double seconds = ceil(exact);
    if (seconds < MINUTE)
        append(text, "%.0fs", seconds);
    else if (seconds < HOUR)
        append(text, "%.0fm%02.0fs", floor(seconds / MINUTE), fmod(seconds, MINUTE));
    else if (seconds < DAY)
        append(text, "%.0fh%02.0fm", floor(seconds / HOUR), floor(fmod(seconds, HOUR) / MINUTE));
    else
        append(text, "%.0fd%02.0fh", floor(seconds / DAY), floor(fmod(seconds, DAY) / HOUR));
}

static void append_rate(char text[PROGRESS_TEXT], double per_second)
{
    bool by_hour = per_second < 0.1;
    double rate = by_hour ? per_second * HOUR : per_second;
    append(text, "%.*f/%s", rate < 10 ? 2 : 0, rate, by_hour ? "h" : "s");
}

void progress_text(const struct progress *progress, char text[PROGRESS_TEXT])
{
    snprintf(text, PROGRESS_TEXT, "%" PRIu64, progress->done);
    if (progress->total)
        append(text, "/%" PRIu64, progress->total);
    append(text, " %s", progress->noun ? progress->noun : "boards");

    if (progress->done > progress->done_before && progress->seconds > 0) {
        double rate = (double)(progress->done - progress->done_before) / progress->seconds;
        append(text, ", ");
        append_rate(text, rate);
        // Once the run waits for a long board, the rate says nothing of it.
        if (!progress->long_holds_run && progress->done < progress->total) {
            append(text, ", ");
            append_duration(text, (double)(progress->total - progress->done) / rate);
            append(text, " left");
        }
    }
    if (progress->long_id) {
        if (progress->long_beam_width)
            append(text, "; board %s: best cost %.10g, at width %" PRIu32 " after ",
                   progress->long_id, progress->long_bound, progress->long_beam_width);
        else
            append(text, "; board %s: bound %.10g, %.1f%% done after ", progress->long_id,
                   progress->long_bound, floor(1000 * progress->long_share_done) / 10);
        append_duration(text, progress->long_seconds);
        if (progress->long_hours > 0)
            append(text, "; this iteration takes about %.2g core-hours", progress->long_hours);
        if (progress->long_next_hours > 0)
            append(text, ", the next %.2g", progress->long_next_hours);
        if (progress->long_holds_run && !progress->noun) // trials take no limit
            append(text, "; it is holding the run, and --board-time can limit it");
    }
}
