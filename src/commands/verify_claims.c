#include "commands/verify.h"

#include "commands/judging.h"
#include "input/goal_choice.h"
#include "input/input.h"
#include "job/describe.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

struct audit {
    const struct request *request;
    const struct console *console;
    struct spool claims; // one for each board
    struct shape shape;
    struct board goal;
    regex_t pattern; // if the request has one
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
    struct move_style style = {audit->request->notation, audit->request->move_numbers};
    return claims_read(&picked, &audit->goal, style, &claimed, error) &&
           spool_put(&audit->claims,
                     (struct cursor){(uint8_t *)&claimed, claimed_size(record->shape), false},
                     error);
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
    struct method method;
    struct claimed_boards boards = {summary.count, input_source(input), &audit.claims};
    struct verdict_table table = {request, console, .puzzle = &method.puzzle};
    bool done = input && spool_rewind(&audit.claims, error) &&
                describe_method(request, summary.shape, &summary.goal, &method, error) &&
                judge_answers(job, &method, boards, &table, error);
    if (done)
        verdict_table_summarise(&table);
    *found_fault |= table.faults > 0;
    input_close(input);
    spool_close(&audit.claims);
    if (request->answer_pattern)
        regfree(&audit.pattern);
    return done;
}
