// A command line, understood. Strings are borrowed; NULL or 0 means "not given" unless noted.
#pragma once

#include "engine/method.h"
#include "store/description.h"

enum export_format { EXPORT_TSV, EXPORT_CSV, EXPORT_JSONL, EXPORT_NPY, EXPORT_FORMATS };

struct request {
    const char *command_line; // as typed, for the record
    uint64_t work_hash;       // of the words on which all ranks must agree
    char *const *files;
    int file_count;
    const char *board;

    const char *goal;
    struct shape size;
    struct notation notation; // always set
    bool positions, no_positions, skip_invalid, move_numbers;
    const char *column, *answer_column, *answer_pattern;

    uint64_t memory; // always set
    uint64_t search_memory, beam_width;
    enum algorithm algorithm;
    enum heuristic heuristic;
    const char *tile_costs, *round, *partition;
    double epsilon;
    struct contents contents;

    uint64_t count, seed, per_length;
    int shortest, longest;           // --lengths; both -1 if not given
    int shortest_walk, longest_walk; // --walk; likewise
    int shard, shards;               // 0 of 1 if not given

    const char *output, *tables;
    int threads;
    enum kernel_choice kernel;
    double time, board_time; // seconds; INFINITY if not given
    uint64_t board_nodes;
    bool force, copy_tables, alone, dry_run;

    enum export_format format;
    bool iterations, path, resolve, replay_only;
};
