#include "cli/usage.h"

#include <math.h>

#include "cli/options.h"
#include "cli/output_name.h"

static bool needs_files(enum command_id command, const struct request *request, struct error *error)
{
    return request->file_count > 0 ||
           error_refuse(error, "%s needs %s", commands[command].name, commands[command].operands);
}

/** The option that lets answers cost more than the optimum, if any. */
static const char *inexact_option(const struct request *request)
{
    if (request->algorithm == ALGORITHM_BEAM)
        return "--algorithm beam";
    return request->epsilon > 0 ? "--epsilon" : request->round ? "--round" : NULL;
}

static bool check_recording(const struct request *request, struct error *error)
{
    const struct contents *contents = &request->contents;
    if ((contents->first_moves || contents->path) && inexact_option(request))
        return error_refuse(error, "--labels are exact, so they cannot go with %s",
                            inexact_option(request));
    if (request->output)
        return output_name_check_results(request->output, error);

    bool splits = contents_have_split(contents);
    bool omits = contents->omit_iterations || contents->omit_moves;
    const char *option = contents->path_first_moves ? "--labels path-first-moves"
                         : contents->path           ? "--labels path"
                         : splits                   ? "--split"
                         : omits                    ? "--omit"
                                                    : NULL;
    return !option ||
           error_refuse(error, "%s shapes a results file, so it needs -o FILE.h5", option);
}

static bool check_solve(const struct request *request, struct error *error)
{
    if (request->board && request->file_count > 0)
        return error_refuse(error,
                            "solve takes --board or files, not both; put quotes around the "
                            "board if '%s' is part of it",
                            request->files[0]);
    if (!request->board && request->file_count == 0)
        return error_refuse(error,
                            "solve needs a file of boards, - for standard input, or --board");
    return check_recording(request, error);
}

static bool check_generate(const struct request *request, struct error *error)
{
    bool by_length = request->longest >= 0;
    if (request->file_count > 0)
        return error_refuse(error,
                            "generate reads no files, but was given '%s'; -o names the output",
                            request->files[0]);
    if (request->longest_walk >= 0 && (by_length || request->per_length))
        return error_refuse(error, "--walk goes with --count, not with --lengths or --per-length, "
                                   "which choose boards by their optimal length");
    if (request->longest_walk >= 0 && !request->count)
        return error_refuse(error, "--walk needs --count N");
    if (request->count && (by_length || request->per_length))
        return error_refuse(error,
                            "generate takes --count, or --lengths with --per-length, not both");
    if (!request->count && !(by_length && request->per_length))
        return error_refuse(error,
                            "generate needs --count N, or --lengths A-B with --per-length N");

    const char *obstacle = request->tile_costs             ? "--tile-costs"
                           : isfinite(request->board_time) ? "--board-time"
                           : request->board_nodes          ? "--board-nodes"
                                                           : inexact_option(request);
    if (by_length && obstacle)
        return error_refuse(error,
                            "--lengths needs the fewest moves of every board proved, so it cannot "
                            "go with %s",
                            obstacle);
    return check_recording(request, error);
}

static bool complete_export(struct request *request, struct error *error)
{
    if (request->path && request->iterations)
        return error_refuse(error, "export takes --path or --iterations, not both");
    if (!output_name_choose_format(request->output, &request->format, error))
        return false;
    if (request->format == EXPORT_NPY && !request->output)
        return error_refuse(error, "--format npy fills a folder, so it needs -o FOLDER");
    return needs_files(COMMAND_EXPORT, request, error);
}

bool usage_settle(enum command_id command, struct request *request, struct error *error)
{
    switch (command) {
    case COMMAND_SOLVE:
        return check_solve(request, error);
    case COMMAND_GENERATE:
        return check_generate(request, error);
    case COMMAND_VERIFY:
        if (request->resolve && request->replay_only)
            return error_refuse(error, "--resolve searches, so it cannot go with --replay-only");
        return needs_files(command, request, error);
    case COMMAND_EXPORT:
        return complete_export(request, error);
    case COMMAND_MERGE:
        if (!request->output)
            return error_refuse(error, "merge needs -o FILE.h5 for the joined results");
        return needs_files(command, request, error) &&
               output_name_check_results(request->output, error);
    default:
        return needs_files(command, request, error);
    }
}
