#include "commands/verify.h"

#include "input/claims.h"
#include "input/goal_choice.h"
#include "input/input.h"
#include "input/spool.h"
#include "job/describe.h"
#include "results/fields.h"

#include <inttypes.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

struct audit {
    const struct request *request;
    const struct console *console;
    struct spool claims; // one for each board
    struct shape shape;
    struct board goal;
    struct method method;
    regex_t pattern; // if the request has one
    uint64_t verdicts[VERDICTS], fit_other_mover;
};

static bool begin_file(void *context, const char *name, const struct text_layout *layout,
                       struct error *error)
{
    const struct audit *audit = context;
    const char *column = audit->request->answer_column;
    for (int at = 0; layout && !column && at < layout->claim_count; at++)
        if (layout->claims[at].field < layout->header.count)
            console_notice(audit->console,
                           "%s: auditing \"%s\"; --answer-column chooses one column", name,
                           layout->header.names[layout->claims[at].field].shown.text);
    if (layout && layout->claim_count)
        return true;
    if (!layout || !layout->header.count)
        return error_refuse(error, "%s has no %s beside its boards", name,
                            column ? "such field" : "lengths or moves");
    if (column)
        return error_refuse(error, "%s has no column \"%s\"; it has %s", name, column,
                            header_list(&layout->header).text);
    return error_refuse(error,
                        "%s: name the column of lengths or moves with --answer-column; it has %s",
                        name, header_list(&layout->header).text);
}

/** Narrows a reply to the pattern's last match, or that match's first group. False without one. */
static bool pick_answer(const regex_t *pattern, const char *terminated, struct span *reply)
{
    struct span text = *reply;
    bool has_match = false;
    for (regoff_t from = 0; from <= (regoff_t)text.size;) {
        regmatch_t match[2] = {{from, (regoff_t)text.size}};
        if (regexec(pattern, terminated, 2, match, REG_STARTEND) != 0)
            break;
        regmatch_t kept = match[match[1].rm_so >= 0];
        if (match->rm_eo > match->rm_so) {
            *reply = span_between(text.at + kept.rm_so, text.at + kept.rm_eo);
            has_match = true;
        }
        from = match->rm_eo + (match->rm_eo == match->rm_so);
    }
    return has_match;
}

static bool take_claims(void *context, const struct record *record, struct error *error)
{
    struct audit *audit = context;
    struct claimed claimed;
    if (!audit->shape.rows &&
        !goal_for_shape(audit->request, audit->shape = record->shape, &audit->goal, error))
        return false;
    struct record picked = *record;
    for (int at = 0; audit->request->answer_pattern && at < picked.claim_count; at++) {
        struct claim *claim = &picked.claims[at];
        if (!claim->text.size || (claim_is_for_numbers(claim) && picked.claim_count > 1))
            continue;
        // A JSON field has no NUL after it, and AddressSanitizer's regexec reads on to one.
        char *terminated = calloc(claim->text.size + 1, 1);
        if (!terminated)
            return error_no_memory(error);
        memcpy(terminated, claim->text.at, claim->text.size);
        claim->lacks_answer = !pick_answer(&audit->pattern, terminated, &claim->text);
        free(terminated);
    }
    return claims_read(&picked, &audit->goal, &audit->request->notation, &claimed, error) &&
           spool_put(&audit->claims,
                     (struct cursor){(uint8_t *)&claimed, claimed_size(record->shape), false},
                     error);
}

static bool judge_answer(void *context, const struct answer *optimum, struct error *error)
{
    struct audit *audit = context;
    struct cursor kept;
    if (!spool_take(&audit->claims, audit->claims.next, &kept, error))
        return false;
    struct claimed claimed;
    memcpy(&claimed, kept.data, kept.size);
    double cost;
    enum verdict verdict = claims_judge(&claimed, &audit->method.puzzle, optimum, &cost);
    audit->verdicts[verdict]++;
    audit->fit_other_mover += claimed.fits_other_mover;
    char name[ANSWER_NAME_SIZE], id[FIELD_ID_BYTES + 1];
    char said[FIELD_NUMBER_BYTES] = "", optimal[FIELD_NUMBER_BYTES] = "unsolvable";
    *field_text(id, answer_name(optimum, name), '\t') = '\0';
    if (!isnan(cost))
        snprintf(said, sizeof said, "%.12g", cost);
    else if (claimed.says_unsolvable)
        snprintf(said, sizeof said, "unsolvable");
    if (optimum->status != ANSWER_UNSOLVABLE)
        *field_cost(optimal, optimum->cost, audit->method.puzzle.cost_scale) = '\0';
    fprintf(audit->console->out, "%s\t%s\t%s\t%s\n", id, said, optimal, verdict_names[verdict]);
    return true;
}

static void tell_shares(const struct audit *audit, uint64_t count)
{
    fflush(audit->console->out);
    for (int verdict = 0; verdict < VERDICTS; verdict++)
        console_notice(audit->console, "%s: %" PRIu64 " of %" PRIu64 " (%.2f%%)",
                       verdict_names[verdict], audit->verdicts[verdict], count,
                       100 * (double)audit->verdicts[verdict] / (double)count);
    if (audit->verdicts[VERDICT_UNREADABLE])
        console_notice(audit->console, "an unreadable answer is neither moves nor a length; "
                                       "--answer-pattern picks one out of a longer reply");
    if (audit->fit_other_mover)
        console_notice(audit->console,
                       "%" PRIu64
                       " of the failed solutions would reach the goal with --moves-of %s",
                       audit->fit_other_mover, audit->request->notation.of_tile ? "blank" : "tile");
}

/** POSIX would take Perl's \d, (?:..) and .*? for something else, and match the wrong text. */
static bool compile_pattern(const char *text, regex_t *pattern, struct error *error)
{
    for (const char *at = text; *at; at += 1 + (at[0] == '\\' && at[1]))
        if ((at[0] == '\\' && at[1] && strchr("dDnt", at[1])) ||
            (strchr("(*+", at[0]) && at[1] == '?'))
            return error_refuse(error,
                                "--answer-pattern is a POSIX extended regular expression, "
                                "which has no %.2s; see the manual of grep -E",
                                at);
    int status = regcomp(pattern, text, REG_EXTENDED | REG_NEWLINE);
    char cause[100];
    regerror(status, pattern, cause, sizeof cause);
    return status == 0 || error_refuse(error, "--answer-pattern: %s", cause);
}

bool verify_claims(struct job *job, const struct request *request, const struct console *console,
                   bool *found_fault, struct error *error)
{
    struct audit audit = {.request = request, .console = console};
    if (request->answer_pattern && !compile_pattern(request->answer_pattern, &audit.pattern, error))
        return false;
    struct input_notes notes = {begin_file, take_claims, &audit};
    struct input_summary summary = {0};
    struct input *input = spool_open(&audit.claims, error)
                              ? input_read(request, console, &notes, &summary, error)
                              : NULL;
    struct batch batch = {.count = summary.count,
                          .source = input_source(input),
                          .sink = {.take = judge_answer, .context = &audit}};
    bool done = input && spool_rewind(&audit.claims, error) &&
                describe_method(request, summary.shape, &summary.goal, &audit.method, error) &&
                job_prepare(job, &audit.method, error);
    if (done)
        fputs("id\tclaimed\toptimal\tverdict\n", console->out);
    done = done && job_solve(job, &batch, error);
    if (done)
        tell_shares(&audit, summary.count);
    *found_fault |= audit.verdicts[VERDICT_OPTIMAL] < summary.count;
    input_close(input);
    spool_close(&audit.claims);
    if (request->answer_pattern)
        regfree(&audit.pattern);
    return done;
}
