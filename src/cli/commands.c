#include "cli/commands.h"

#include "cli/signals.h"

// With -o there are side files to remove. Without, a signal must end it even if its pipe is full.
static bool run_stoppable_export(const struct request *request, const struct console *console,
                                 struct error *error)
{
    if (request->output) {
        signals_catch_stops();
        signals_ignore_broken_pipe();
    }
    return run_export(request, console, error);
}

const struct command commands[COMMANDS] = {
    [COMMAND_SOLVE] =
        {
            .name = "solve",
            .run = run_solve,
            .is_parallel = true,
            .operands = "FILE...",
            .summary = "Find optimal solutions, or short ones of large boards",
            .details = "Reads boards from the files (- is standard input) or from --board, checks "
                       "them all, and solves them. Results go to standard output as a "
                       "tab-separated table or, with -o, to an HDF5 file. A run with -o can be "
                       "stopped or killed: the same command goes on where it was.",
            .examples =
                {
                    {"One board", "tilestar solve --board \"8 6 7 2 5 4 3 0 1\""},
                    {"A file, on small tables that build in seconds",
                     "tilestar solve boards.txt --memory 500M"},
                    {"Short solutions of boards too hard to solve optimally",
                     "tilestar solve boards.txt --algorithm beam --board-time 5s"},
                    {"Two MPI ranks, into HDF5",
                     "mpirun -np 2 tilestar solve boards.txt -o results.h5"},
                    {"The first of eight tasks of a job array",
                     "tilestar solve boards.txt --shard 0/8 -o part0.h5"},
                },
            .heeds_stop = true,
        },
    [COMMAND_GENERATE] =
        {
            .name = "generate",
            .run = run_generate,
            .is_parallel = true,
            .operands = "",
            .summary = "Make boards from a seed, solve and label them",
            .details = "Makes either --count boards, uniformly random or the ends of a --walk, or "
                       "--per-length distinct boards of each optimal length in --lengths. The same "
                       "seed gives the same boards for any ranks, threads, shards and "
                       "interruptions.",
            .examples =
                {
                    {"Random 15-puzzles", "tilestar generate --count 10000 --seed 1 -o random.h5"},
                    {"A hundred of each length, labelled and split for training",
                     "tilestar generate --lengths 1-50 --per-length 100 --labels first-moves "
                     "--split 80,10,10 -o graded.h5"},
                    {"Ends of random walks, with their exact distances",
                     "tilestar generate --count 10000 --walk 0-500 -o walks.h5"},
                    {"A few 8-puzzles as a table", "tilestar generate --size 3x3 --count 5"},
                },
            .heeds_stop = true,
        },
    [COMMAND_VERIFY] =
        {
            .name = "verify",
            .run = run_verify,
            .is_parallel = true,
            .operands = "FILE...",
            .summary = "Audit results files, or anyone's lengths or solutions",
            .details = "For a results file, checks every checksum, solution, split and path. For "
                       "any other file of boards with lengths or moves beside them, replays each "
                       "answer, searches where that does not settle it, and prints a verdict. "
                       "Exits 1 on damage, or if an answer is proved wrong or longer than the "
                       "optimum.",
            .examples =
                {
                    {"A results file, solved again too", "tilestar verify results.h5 --resolve"},
                    {"A model's solutions", "tilestar verify answers.csv --answer-column reply"},
                    {"Hard boards, with ten seconds of search for each",
                     "tilestar verify answers.csv --board-time 10s"},
                    {"Large boards, with no search", "tilestar verify answers.csv --replay-only"},
                },
            .heeds_stop = true,
        },
    [COMMAND_REPORT] =
        {
            .name = "report",
            .run = run_report,
            .operands = "FILE.h5...",
            .summary = "Summarise results",
            .details = "Prints counts by status, the length histogram, the iteration table with "
                       "its branching factor, the hardest boards and the balance between ranks. "
                       "Of an unfinished run, it also shows the bounds and iterations of the "
                       "boards being searched; of a job array, the progress of every shard.",
            .examples = {{"A run, finished or not", "tilestar report results.h5"},
                         {"A job array, by a glob of its files", "tilestar report part*"}},
        },
    [COMMAND_EXPORT] =
        {
            .name = "export",
            .run = run_stoppable_export,
            .operands = "FILE.h5...",
            .summary = "Write results as TSV, CSV, JSON Lines or NumPy arrays",
            .details = "Writes to standard output or to -o. The format npy fills the folder -o "
                       "with a file for each array. An unfinished run is read from its side files.",
            .examples =
                {
                    {"For a spreadsheet", "tilestar export results.h5 --format csv -o results.csv"},
                    {"For NumPy", "tilestar export results.h5 --format npy -o arrays"},
                    {"A row for each iteration", "tilestar export results.h5 --iterations"},
                    {"The boards along the solutions, for training",
                     "tilestar export results.h5 --path -o path.jsonl"},
                },
        },
    [COMMAND_MERGE] =
        {
            .name = "merge",
            .run = run_merge,
            .is_parallel = true,
            .operands = "SHARD.h5... -o ALL.h5",
            .summary = "Join the shards of a job array",
            .details = "Takes the shards in any order, and refuses any that are missing, repeated "
                       "or from another run. The result equals that of a run without --shard. "
                       "A merge can be stopped or killed: the same command goes on where it was.",
            .examples = {{"All the parts", "tilestar merge part*.h5 -o all.h5"}},
            .heeds_stop = true,
        },
    [COMMAND_TABLES] =
        {
            .name = "tables",
            .run = run_tables,
            .is_parallel = true,
            .operands = "build|list|verify|remove [NAME...]",
            .summary = "Manage the cache of heuristic tables",
            .details =
                "Other commands build the tables that they lack by themselves; building "
                "them first keeps a large job from waiting. Tables depend on --size, "
                "--goal, --memory and the tile costs. The other actions take the tables that are "
                "named, or all.",
            .examples =
                {
                    {"The default tables for the 15-puzzle", "tilestar tables build"},
                    {"What the cache holds", "tilestar tables list"},
                },
            .heeds_stop = true,
        },
};
