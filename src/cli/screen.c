#include "cli/screen.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "base/clock.h"
#include "cli/progress_text.h"

enum { LONGEST_LINE = 4096, BAR_CELLS = 20, USUAL_COLUMNS = 80, ESCAPE_COLUMNS = 4 };

// In seconds. A log's pauses double from the first to the longest, so that long jobs log little.
static const double BAR_PAUSE = 0.2, FIRST_LOG_PAUSE = 2, LONGEST_LOG_PAUSE = 60;

#define CLEAR_LINE "\r\033[K"

/** Copies what fits in `columns`, writing each byte that is not printable UTF-8 as \xNN, so that no
 *  file's content or name can steer the terminal or forge a line of the log. */
static void make_printable(const char *text, int columns, char line[LONGEST_LINE])
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), usual = uselocale(utf8);
    char *end = line;
    while (*text && end + MB_CUR_MAX + ESCAPE_COLUMNS < line + LONGEST_LINE) {
        wchar_t character;
        size_t size = mbrtowc(&character, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){0});
        int width = size <= MB_CUR_MAX ? wcwidth(character) : -1;
        columns -= width < 0 ? ESCAPE_COLUMNS : width;
        if (columns < 0)
            break;
        if (width < 0) {
            end += sprintf(end, "\\x%02x", (unsigned char)*text++);
        } else {
            end = mempcpy(end, text, size);
            text += size;
        }
    }
    *end = '\0';
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
}

static void clear_bar(struct screen *screen)
{
    if (screen->bar_is_drawn) {
        fputs(CLEAR_LINE, screen->messages);
        fflush(screen->messages);
    }
    screen->bar_is_drawn = false;
}

static void show_notice(void *context, const char *text)
{
    struct screen *screen = context;
    char line[LONGEST_LINE];
    make_printable(text, LONGEST_LINE, line);
    clear_bar(screen);
    fprintf(screen->messages, "tilestar: %s\n", line);
    fflush(screen->messages);
}

/** Leaves the bar out where its share is unknown (NaN), or where the words need its room. */
static void draw_bar(struct screen *screen, double share, const char *text)
{
    struct winsize window = {0};
    ioctl(fileno(screen->messages), TIOCGWINSZ, &window);
    int columns = (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1;

    char bar[BAR_CELLS + sizeof "[] "] = "", line[LONGEST_LINE];
    if (!isnan(share) && (int)(sizeof bar + strlen(text)) <= columns) {
        snprintf(bar, sizeof bar, "[%*s] ", BAR_CELLS, "");
        memset(bar + 1, '#', (size_t)(fmax(0, fmin(share, 1)) * BAR_CELLS));
    }
    make_printable(text, columns - (int)strlen(bar), line);
    fprintf(screen->messages, CLEAR_LINE "%s%s", bar, line);
    fflush(screen->messages);
    screen->bar_is_drawn = true;
}

/** A task is announced at once; a search only once it has taken a while. */
static bool is_due(struct screen *screen, const char *task)
{
    double now = screen->clock();
    if (isnan(screen->began) || strncmp(task, screen->task, sizeof screen->task - 1) != 0) {
        snprintf(screen->task, sizeof screen->task, "%s", task);
        screen->began = screen->shown = now;
        return *task;
    }
    double log_pause =
        fmin(fmax(screen->shown - screen->began, FIRST_LOG_PAUSE), LONGEST_LOG_PAUSE);
    if (now - screen->shown < (screen->draws_bar ? BAR_PAUSE : log_pause))
        return false;
    screen->shown = now;
    return true;
}

static void show(struct screen *screen, double share, const char *text)
{
    if (screen->draws_bar)
        draw_bar(screen, share, text);
    else
        show_notice(screen, text);
}

static void show_progress(void *context, const struct progress *progress)
{
    if (!is_due(context, ""))
        return;
    char text[PROGRESS_TEXT];
    progress_text(progress, text);
    show(context, progress->total ? (double)progress->done / (double)progress->total : NAN, text);
}

static void show_task_progress(void *context, const char *task, double share_done)
{
    if (!is_due(context, task))
        return;
    char text[PROGRESS_TEXT];
    snprintf(text, sizeof text, "%s: %.0f%%", task, floor(100 * share_done));
    show(context, share_done, text);
}

static ssize_t write_over_bar(void *context, const char *data, size_t size)
{
    struct screen *screen = context;
    clear_bar(screen);
    return (ssize_t)fwrite(data, 1, size, screen->out);
}

struct console screen_open(struct screen *screen, FILE *out, FILE *messages,
                           const atomic_bool *stop)
{
    const char *terminal = getenv("TERM");
    *screen = (struct screen){.out = out,
                              .messages = messages,
                              .draws_bar = isatty(fileno(messages)) &&
                                           !(terminal && strcmp(terminal, "dumb") == 0),
                              .clock = clock_seconds,
                              .began = NAN};
    if (screen->draws_bar && isatty(fileno(out)))
        screen->clearing_out =
            fopencookie(screen, "w", (cookie_io_functions_t){.write = write_over_bar});
    if (screen->clearing_out)
        setvbuf(screen->clearing_out, NULL, _IOLBF, 0);
    return (struct console){.out = screen->clearing_out ? screen->clearing_out : out,
                            .notice = show_notice,
                            .progress = show_progress,
                            .task_progress = show_task_progress,
                            .context = screen,
                            .stop = stop};
}

bool screen_close(struct screen *screen, struct error *error)
{
    if (screen->clearing_out)
        fclose(screen->clearing_out);
    clear_bar(screen);
    if (fflush(screen->out) != 0)
        return error_errno(error, "cannot write to standard output");
    return !ferror(screen->out) || error_fail(error, "cannot write to standard output");
}
