// The ranks of one start of the program. Rank 0 leads, and the others do as it says.
#pragma once

#include "job/batch.h"
#include "job/disk_space.h"
#include "job/store_run.h"
#include "request/request.h"

struct job;

typedef bool job_leader(struct job *job, const struct request *request,
                        const struct console *console, struct error *error);

/** Every rank calls this once; it starts and ends MPI, and runs `lead` on rank 0. All ranks return
 *  the same fault with an empty message: the console has had it before any rank can exit. */
bool job_run(const struct request *request, const struct console *console, job_leader *lead,
             struct error *error);

// For the leader.

/** Where the request keeps its tables, with all the threads that this node can give. */
struct table_store job_table_store(const struct job *job);
/** Opens the method's engine on every rank, in place of any other, building its tables once. */
bool job_prepare(struct job *job, const struct method *method, struct error *error);
/** Lets the run name `--algorithm beam` if a board looks hopeless. Needs a prepared engine. */
void job_allow_beam_hint(struct job *job);
/** Of the prepared engine: names the tables in use, or is "". */
const char *job_tables(const struct job *job);
/** Their patterns, as `struct engine` spells them. */
const char *job_patterns(const struct job *job);

/** Refuses a run that plainly cannot fit its disk. Needs a prepared engine. */
bool job_check_disk(const struct job *job, const struct planned_output *output,
                    struct board_source source, struct error *error);

/** Adds this start of the program to a run's history. Needs a prepared engine. */
bool job_begin_attempt(const struct job *job, struct history *history, struct error *error);

/** Has all ranks solve the batch with the prepared engine. One batch can follow another. */
bool job_solve(struct job *job, const struct batch *batch, struct error *error);
/** Has all ranks do what is left of a run with -o, up to `store_run_finish`. Needs a prepared
 *  engine, unless it is a merge. */
bool job_work_on_store(struct job *job, struct store_run *run, struct error *error);
