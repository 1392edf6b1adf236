// The ways to read an option's value. Each is the `read` of a `struct option_row`.
#pragma once

#include "cli/options.h"

typedef bool option_reader(const struct option_row *row, const char *text, struct request *request,
                           struct error *error);

// Into the row's `field`, whose type is given.
option_reader read_flag;    // bool
option_reader read_text;    // const char *
option_reader read_word;    // an enum, numbered as the row's words
option_reader read_whole;   // uint64_t
option_reader read_int;     // int
option_reader read_real;    // double
option_reader read_bytes;   // uint64_t
option_reader read_seconds; // double

// For one option each.
option_reader read_size, read_moves_of, read_move_letters, read_labels, read_omit, read_lengths,
    read_walk, read_split, read_shard;
