// What both kinds of `generate` start from.
#pragma once

#include "job/output.h"

struct generator {
    struct job *job; // NULL in a dry run
    const struct request *request;
    const struct console *console;
    struct output *output;
    struct method method;
    struct description description;
};

/** `generate --lengths`: chooses the boards, then solves and labels them. */
bool generate_by_length(struct generator *generator, struct error *error);
