#include "job/join.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STANDARD_INPUT "/dev/stdin"

enum { PEEK_MILLISECONDS = 1000 }; // a rank's pipe may stay empty for good

/** What decides a rank's work. */
struct work {
    uint64_t hash;
    char folder[PATH_MAX];
    // If the command reads standard input: the file behind it, or what a pipe holds first.
    char input_path[PATH_MAX], input_start[PIPE_BUF];
    size_t start_size;
};

static bool reads_standard_input(const struct request *request)
{
    for (int file = 0; file < request->file_count; file++)
        if (strcmp(request->files[file], "-") == 0 ||
            strcmp(request->files[file], STANDARD_INPUT) == 0)
            return true;
    return false;
}

/** Copies the first bytes of piped standard input without consuming them, and returns how many. */
static size_t peek_at_input(char start[PIPE_BUF])
{
    int copy[2];
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, PEEK_MILLISECONDS) != 1 ||
        pipe(copy) != 0)
        return 0;
    ssize_t size = tee(STDIN_FILENO, copy[1], PIPE_BUF, SPLICE_F_NONBLOCK);
    if (size > 0)
        size = read(copy[0], start, PIPE_BUF);
    close(copy[0]);
    close(copy[1]);
    return size > 0 ? (size_t)size : 0;
}

static void describe_work(const struct request *request, struct work *work)
{
    *work = (struct work){.hash = request->work_hash};
    if (!getcwd(work->folder, sizeof work->folder))
        work->folder[0] = '\0';
    struct stat input;
    if (!reads_standard_input(request) || fstat(STDIN_FILENO, &input) != 0)
        return;
    if (S_ISFIFO(input.st_mode))
        work->start_size = peek_at_input(work->input_start);
    else if (!S_ISREG(input.st_mode) || !realpath(STANDARD_INPUT, work->input_path))
        work->input_path[0] = '\0';
}

static const char *difference(const struct work *own, const struct work *first)
{
    if (own->hash != first->hash)
        return "command";
    // A launcher falls back on another folder where a node lacks the first.
    if (path_exists(first->folder) && !paths_are_one_file(".", first->folder))
        return "working folder";
    size_t size = own->start_size < first->start_size ? own->start_size : first->start_size;
    if ((own->input_path[0] && !paths_are_one_file(own->input_path, first->input_path)) ||
        memcmp(own->input_start, first->input_start, size) != 0)
        return "standard input";
    return NULL;
}

static bool check_same_work(const struct ranks *ranks, const struct request *request,
                            struct error *error)
{
    if (ranks->count == 1)
        return true;
    struct work own, first;
    describe_work(request, &own);
    first = own;
    ranks_broadcast(ranks, &first, sizeof first);
    const char *what = difference(&own, &first);
    if (what)
        error_set(error, FAULT_REFUSED,
                  "rank %d has another %s than rank 0, but ranks share one job; pass --alone to "
                  "make each task a job of its own. Rank %d runs: %s",
                  ranks->rank, what, ranks->rank,
                  request->command_line ? request->command_line : "no valid command");
    return ranks_agree(ranks, !what, error);
}

static void *discard_input(void *unused)
{
    char block[1 << 16];
    for (ssize_t size = 1; size > 0 || (size < 0 && errno == EINTR);)
        size = read(STDIN_FILENO, block, sizeof block);
    return unused;
}

// srun sends standard input to every task, and stalls while one leaves its copy unread.
static bool keep_input_flowing(const struct ranks *ranks, const struct request *request,
                               struct error *error)
{
    if (!reads_standard_input(request))
        return true;
    pthread_t thread;
    bool flows =
        ranks->rank == 0 ||
        (pthread_create(&thread, NULL, discard_input, NULL) == 0 && pthread_detach(thread) == 0) ||
        error_fail(error, "rank %d cannot start a thread", ranks->rank);
    return ranks_agree(ranks, flows, error);
}

static bool start_and_compare(struct ranks *ranks, const struct request *request,
                              const struct console *console, struct error *error)
{
    return ranks_start(ranks, console, error) && check_same_work(ranks, request, error);
}

bool join_ranks(struct ranks *ranks, const struct request *request, const struct console *console,
                struct error *error)
{
    return start_and_compare(ranks, request, console, error) &&
           keep_input_flowing(ranks, request, error);
}

bool join_to_compare(const struct request *request, const struct console *console,
                     struct error *error)
{
    struct ranks ranks;
    bool is_same = start_and_compare(&ranks, request, console, error);
    if (!is_same && ranks.rank == 0)
        console_notice(console, "%s", error->message);
    error->message[0] = '\0';
    ranks_end(&ranks);
    return is_same;
}
