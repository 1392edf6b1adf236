#include "request/console.h"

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

struct table_store console_table_store(const struct console *console, const char *folder,
                                       int threads)
{
    return (struct table_store){.folder = folder,
                                .threads = threads,
                                .stop = console->stop,
                                .progress = console->task_progress,
                                .notice = console->notice,
                                .context = console->context};
}
