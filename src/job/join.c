#include "job/join.h"

bool join_ranks(struct ranks *ranks, const struct request *request, const struct console *console,
                struct error *error)
{
    (void)request, (void)console;
    return ranks_start(ranks, error);
}
