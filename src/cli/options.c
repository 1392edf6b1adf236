#include "cli/options.h"

#include <math.h>

#include "cli/option_readers.h"
#include "dataset/quotas.h"
#include "tilestar/tilestar.h"

enum {
    SOLVE = 1 << COMMAND_SOLVE,
    GENERATE = 1 << COMMAND_GENERATE,
    VERIFY = 1 << COMMAND_VERIFY,
    REPORT = 1 << COMMAND_REPORT,
    EXPORT = 1 << COMMAND_EXPORT,
    MERGE = 1 << COMMAND_MERGE,
    TABLES = 1 << COMMAND_TABLES,

    READING = SOLVE | VERIFY,
    RECORDING = SOLVE | GENERATE,
    SEARCHING = SOLVE | GENERATE | VERIFY,
    ANY_COMMAND = (1 << COMMANDS) - 1,
};

const char *const option_group_titles[GROUPS] = {"Boards", "Puzzle", "Search", "Output",
                                                 "Running (these may change on resuming)"};

static const char *const goals[] = {"blank-last", "blank-first", "spiral"};
static const char *const movers[] = {"blank", "tile"};
static const char *const cost_rules[] = {"heavy", "inverse", "sqrt"};
static const char *const labels[] = {"first-moves", "path", "path-first-moves"};
static const char *const omissions[] = {"iterations", "moves"};
const char *const export_format_names[EXPORT_FORMATS] = {"tsv", "csv", "jsonl", "npy"};

#define INTO(reader, name) .read = (reader), .field = offsetof(struct request, name)
#define WORDS(list) .words = (list), .word_count = sizeof(list) / sizeof *(list)

// Within a group, help shows them in this order.
const struct option_row options[] = {
    {"board", "TILES", SOLVE, GROUP_BOARDS, "Solve one board, given row by row; 0 is the blank.",
     INTO(read_text, board), .once = true},
    {"column", "NAME", READING, GROUP_BOARDS, "The column or key that holds the board.",
     INTO(read_text, column)},
    {"answer-column", "NAME", VERIFY, GROUP_BOARDS,
     "The column or key that holds the length or the moves.", INTO(read_text, answer_column)},
    {"answer-pattern", "REGEX", VERIFY, GROUP_BOARDS,
     "Picks the answer out of a longer reply: the last match, or its first group.",
     INTO(read_text, answer_pattern)},
    {"move-numbers", NULL, VERIFY, GROUP_BOARDS,
     "Numbers in an answer are places in --move-letters, from 0, as in /moves; not tiles or a "
     "length.",
     INTO(read_flag, move_numbers)},
    {"positions", NULL, READING, GROUP_BOARDS,
     "Entry t of a board is the cell of tile t, not the tile in cell t.",
     INTO(read_flag, positions)},
    {"no-positions", NULL, READING, GROUP_BOARDS,
     "Entry c is the tile in cell c, though the file speaks of positions.",
     INTO(read_flag, no_positions)},
    {"skip-invalid", NULL, READING, GROUP_BOARDS, "Leave out bad rows and list them.",
     INTO(read_flag, skip_invalid)},
    {"count", "N", GENERATE, GROUP_BOARDS,
     "Make N solvable boards: uniformly random ones, or those of --walk.", INTO(read_whole, count),
     .least = 1, .most = 1000000000000000},
    {"walk", "A-B", GENERATE, GROUP_BOARDS,
     "With --count: make the ends of random walks of A to B moves from the goal, and record each "
     "walk's length. A move may undo the last.",
     .read = read_walk, .most = LONGEST_WALK},
    {"lengths", "A-B", GENERATE, GROUP_BOARDS,
     "Make distinct boards of each optimal length from A to B.", .read = read_lengths,
     .most = LONGEST_QUOTA_LENGTH},
    {"per-length", "N", GENERATE, GROUP_BOARDS, "How many boards of each length.",
     INTO(read_whole, per_length), .least = 1, .most = LARGEST_QUOTA},
    {"seed", "S", GENERATE, GROUP_BOARDS, "Chooses the boards. Default: 0.", INTO(read_whole, seed),
     .most = UINT64_MAX},
    {"shard", "I/N", RECORDING, GROUP_BOARDS,
     "Take the I-th of N consecutive ranges of the boards, counting from 0.", .read = read_shard},

    {"goal", "GOAL", SEARCHING | TABLES, GROUP_PUZZLE,
     "blank-last (the default), blank-first, spiral, or the goal's tiles. Needed to read 5x5 "
     "boards.",
     INTO(read_text, goal), WORDS(goals)},
    {"size", "RxC", SEARCHING | TABLES, GROUP_PUZZLE,
     "Rows x columns, from 2x2 to 10x10. Default: that of the boards or the goal, else 4x4.",
     .read = read_size},
    {"moves-of", "WHOM", SEARCHING, GROUP_PUZZLE,
     "Whose direction a letter names: blank (the default) or tile.", .read = read_moves_of,
     WORDS(movers)},
    {"move-letters", "ORDER", SEARCHING, GROUP_PUZZLE,
     "The order that numbers the moves. Default: ULRD.", .read = read_move_letters},
    {"tile-costs", "COSTS", SEARCHING | TABLES, GROUP_PUZZLE,
     "The cost of moving tile 1, 2, ... as decimals or fractions, or @FILE for a file of them; or "
     "heavy (t), inverse (1/t) or sqrt (the root of t). Default: 1 each.",
     INTO(read_text, tile_costs), WORDS(cost_rules)},

    {"memory", "SIZE", SEARCHING | TABLES, GROUP_SEARCH,
     "The most that tables may take. Default: 5G. On 4x4, 500M picks small tables that build in "
     "seconds.",
     INTO(read_bytes, memory)},
    {"algorithm", "NAME", SEARCHING, GROUP_SEARCH,
     "auto (the default: the fastest exact way); beam (a short solution of any board, with a "
     "lower bound); or the textbook idastar, idastar-cr, rbfs, astar or iddfs.",
     INTO(read_word, algorithm), WORDS(algorithm_names)},
    {"beam-width", "N", SEARCHING, GROUP_SEARCH,
     "The widest beam that --algorithm beam tries, such as 1e6. Wider is slower, and finds shorter "
     "solutions. Default: by the size; about a second's work on 5x5.",
     INTO(read_whole, beam_width), .least = 1, .most = GREATEST_BEAM_WIDTH},
    {"heuristic", "NAME", SEARCHING, GROUP_SEARCH,
     "tables, linear-conflict, manhattan or none. Default: auto, the strongest for the shape.",
     INTO(read_word, heuristic), WORDS(heuristic_names)},
    {"partition", "TILES", SEARCHING | TABLES, GROUP_SEARCH,
     "The tiles of each pattern of the tables, such as 1,2,3,4/5,6,7,8. Default: chosen by the "
     "size and --memory.",
     INTO(read_text, partition)},
    {"epsilon", "E", RECORDING, GROUP_SEARCH,
     "Accept answers that cost up to 1 + E times the optimum.", INTO(read_real, epsilon),
     .most = GREATEST_EPSILON},
    {"round", "STEP", RECORDING | TABLES, GROUP_SEARCH,
     "Search with tile costs rounded to multiples of STEP, for fewer iterations.",
     INTO(read_text, round)},
    {"resolve", NULL, VERIFY, GROUP_SEARCH, "Solve a results file's boards again, and compare.",
     INTO(read_flag, resolve)},
    {"replay-only", NULL, VERIFY, GROUP_SEARCH,
     "Never search, and use no tables. A solution that is not proved optimal is valid.",
     INTO(read_flag, replay_only)},

    {"output", "FILE", RECORDING | EXPORT | MERGE, GROUP_OUTPUT,
     "Write to this file, not to standard output.", INTO(read_text, output), .letter = 'o',
     .once = true},
    {"force", NULL, RECORDING | EXPORT | MERGE, GROUP_OUTPUT,
     "Discard an output that is damaged, or that something else has made.", INTO(read_flag, force)},
    {"labels", "LIST", RECORDING, GROUP_OUTPUT,
     "first-moves marks every optimal first move; path adds the boards along each solution; "
     "path-first-moves adds those with every optimal move of each.",
     .read = read_labels, WORDS(labels)},
    {"omit", "LIST", RECORDING, GROUP_OUTPUT, "Leave iterations, moves or both out of the file.",
     .read = read_omit, WORDS(omissions)},
    {"split", "A,B,C", RECORDING, GROUP_OUTPUT,
     "Assign boards to training, validation and test by a hash, in these percentages.",
     .read = read_split},
    {"format", "NAME", EXPORT, GROUP_OUTPUT,
     "tsv, csv, jsonl or npy. Default: the ending of -o, else tsv.", INTO(read_word, format),
     WORDS(export_format_names)},
    {"iterations", NULL, EXPORT, GROUP_OUTPUT, "A row for each iteration, not for each board.",
     INTO(read_flag, iterations)},
    {"path", NULL, EXPORT, GROUP_OUTPUT,
     "A row for each board along each solution, of a run with --labels path.",
     INTO(read_flag, path)},

    {"threads", "N", SEARCHING | MERGE | REPORT | EXPORT | TABLES, GROUP_RUN,
     "Threads for each rank. Default: OMP_NUM_THREADS, else the cores that it may use.",
     INTO(read_int, threads), .least = 1, .most = TILESTAR_MAX_THREADS, .per_rank = true},
    {"alone", NULL, ANY_COMMAND, GROUP_RUN,
     "Ignore mpirun or srun, and run as a job of one process.", INTO(read_flag, alone)},
    {"dry-run", NULL, RECORDING, GROUP_RUN,
     "Check the command, and forecast its core-hours, disk and memory from a sample of a few "
     "seconds. Write no output.",
     INTO(read_flag, dry_run)},
    {"tables", "DIR", SEARCHING | TABLES, GROUP_RUN,
     "The table cache. Default: TILESTAR_TABLES, else ~/.cache/tilestar.", INTO(read_text, tables),
     .per_rank = true},
    {"copy-tables", NULL, SEARCHING, GROUP_RUN,
     "Give each rank its own copy of the tables, which gets huge pages on any file system.",
     INTO(read_flag, copy_tables), .per_rank = true},
    {"search-memory", "SIZE", SEARCHING, GROUP_RUN,
     "The most that astar or beam may take for a board. Default: 1G. More later reopens a board of "
     "astar; for beam it caps the width, and may not change.",
     INTO(read_bytes, search_memory), .per_rank = true},
    {"kernel", "NAME", SEARCHING, GROUP_RUN,
     "The instruction set: auto (the default), avx512, avx2 or portable.", INTO(read_word, kernel),
     WORDS(kernel_names), .per_rank = true},
    {"time", "T", SEARCHING | MERGE, GROUP_RUN,
     "Stop after T, such as 90s, 15m or 1:30:00, and exit 75.", INTO(read_seconds, time),
     .per_rank = true},
    {"board-time", "T", SEARCHING, GROUP_RUN,
     "Give up on a board after T, keeping its lower bound and, with --algorithm beam, its best "
     "solution. A larger T later reopens it.",
     INTO(read_seconds, board_time)},
    {"board-nodes", "N", SEARCHING, GROUP_RUN,
     "Give up on a board after the iteration that brings its nodes to N, such as 1e9; alike on any "
     "machine. A larger N later reopens it.",
     INTO(read_whole, board_nodes), .least = 1, .most = 1000000000000000000},
};

const size_t option_count = sizeof options / sizeof *options;
_Static_assert(sizeof options / sizeof *options <= MOST_OPTIONS, "raise MOST_OPTIONS");

struct request options_defaults(void)
{
    return (struct request){.notation = NOTATION_DEFAULT,
                            .memory = DEFAULT_TABLE_MEMORY,
                            .search_memory = DEFAULT_SEARCH_MEMORY,
                            .shortest = -1,
                            .longest = -1,
                            .shortest_walk = -1,
                            .longest_walk = -1,
                            .shards = 1,
                            .time = INFINITY,
                            .board_time = INFINITY,
                            .format = EXPORT_FORMATS};
}
