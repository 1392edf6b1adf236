#include "run/console.h"

#include <stdarg.h>

enum { LONGEST_NOTICE = 2048 };

void console_notice(const struct console *console, const char *format, ...)
{
    char text[LONGEST_NOTICE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    console->notice(console->context, text);
}

static bool show_table_progress(void *context, const char *table, double share_done)
{
    const struct console *console = context;
    console->table_progress(console->context, table, share_done);
    return !atomic_load(console->stop);
}

static void show_table_notice(void *context, const char *text)
{
    console_notice(context, "%s", text);
}

struct table_store console_table_store(const struct console *console, const char *folder,
                                       int threads)
{
    return (struct table_store){.folder = folder,
                                .threads = threads,
                                .progress = show_table_progress,
                                .notice = show_table_notice,
                                .context = (void *)console};
}
