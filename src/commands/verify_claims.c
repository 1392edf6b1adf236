#include "commands/verify.h"

#include "input/claims.h"
#include "input/goal_choice.h"
#include "input/input.h"
#include "input/spool.h"
#include "job/describe.h"
#include "results/fields.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct audit {
    const struct request *request;
    const struct console *console;
    struct spool claims; // one for each board
    struct shape shape;
    struct board goal;
    struct method method;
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

static bool take_claims(void *context, const struct record *record, struct error *error)
{
    struct audit *audit = context;
    struct claimed claimed;
    if (!audit->shape.rows &&
        !goal_for_shape(audit->request, audit->shape = record->shape, &audit->goal, error))
        return false;
    return claims_read(record, &audit->goal, &audit->request->notation, &claimed, error) &&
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
    if (audit->fit_other_mover)
        console_notice(audit->console,
                       "%" PRIu64
                       " of the failed solutions would reach the goal with --moves-of %s",
                       audit->fit_other_mover, audit->request->notation.of_tile ? "blank" : "tile");
}

bool verify_claims(struct job *job, const struct request *request, const struct console *console,
                   bool *found_fault, struct error *error)
{
    struct audit audit = {.request = request, .console = console};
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
    return done;
}
