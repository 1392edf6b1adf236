#include <fcntl.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/help.h"
#include "cli/invocation.h"
#include "cli/screen.h"
#include "cli/signals.h"
#include "job/join.h"
#include "mpi/launcher.h"

static const int exit_statuses[] = {[FAULT_NONE] = EXIT_SUCCESS,
                                    [FAULT_FAILED] = EXIT_FAILURE,
                                    [FAULT_REFUSED] = 2,
                                    [FAULT_STOPPED] = EX_TEMPFAIL};

// A launcher ends all ranks once one has failed, so the others give rank 0 time to print why.
static const double SILENT_RANK_SECONDS = 1;

/** Keeps a results file from getting the number of a closed stream, and with it our messages. */
static void fill_closed_streams(void)
{
    int spare;
    do
        spare = open("/dev/null", O_RDONLY);
    while (spare >= 0 && spare <= STDERR_FILENO);
    close(spare);
}

// A script may call the program in some of its tasks only, and MPI would wait for all of them.
static bool can_compare_tasks(bool is_parallel)
{
    return launcher_may_have_others() && launcher_offers_mpi() &&
           (is_parallel || launcher_runs_program_itself());
}

static void explain_usage(const struct invocation *invocation, const struct console *console,
                          const struct error *error)
{
    console_notice(console, "%s", error->message);
    if (invocation->command == COMMANDS)
        fputs("Try 'tilestar --help'.\n", stderr);
    else
        fprintf(stderr, "Try 'tilestar %s --help'.\n", commands[invocation->command].name);
}

// Ranks with a valid command are waiting in MPI for this one, and must learn that it differs.
static void refuse_usage(const struct invocation *invocation, const struct console *console,
                         const struct error *error)
{
    if (launcher_rank() == 0)
        explain_usage(invocation, console, error);
    struct request invalid = {.command_line = invocation->request.command_line};
    bool is_parallel = invocation->command != COMMANDS && commands[invocation->command].is_parallel;
    bool is_same =
        can_compare_tasks(is_parallel) && join_to_compare(&invalid, console, &(struct error){0});
    if (launcher_rank() == 0)
        return;
    clock_sleep(SILENT_RANK_SECONDS);
    if (!is_same)
        explain_usage(invocation, console, error);
}

/** Of a launcher's tasks, the first does the work. The others may leave it at that only if they
 *  have the same command. */
static bool run_once(command_work *run, const struct invocation *invocation,
                     const struct console *console, struct error *error)
{
    if (can_compare_tasks(false)) {
        if (!join_to_compare(&invocation->request, console, error))
            return false;
    } else if (launcher_rank() != 0) {
        return error_refuse(error,
                            "this is task %d, and %s runs only in task 0; start one task, or pass "
                            "--alone to make each a job of its own",
                            launcher_rank(), commands[invocation->command].name);
    }
    return launcher_rank() != 0 || run(&invocation->request, console, error);
}

static bool carry_out(const struct invocation *invocation, const struct console *console,
                      struct error *error)
{
    if (invocation->action == ACTION_RUN) {
        const struct command *command = &commands[invocation->command];
        if (command->heeds_stop)
            signals_catch_stops();
        if (!invocation->request.dry_run) // --time is for the run that it forecasts
            signals_stop_after(invocation->request.time);
        return command->is_parallel && !invocation->request.dry_run
                   ? command->run(&invocation->request, console, error)
                   : run_once(command->run, invocation, console, error);
    }
    if (launcher_rank() != 0)
        return true;
    if (invocation->action == ACTION_HELP)
        help_print(console->out, invocation->command);
    else
        fputs("tilestar " TILESTAR_VERSION "\n", console->out);
    return true;
}

int main(int argc, char *argv[])
{
    fill_closed_streams();
    signals_ignore_file_limit();
    struct screen screen;
    struct console console = screen_open(&screen, stdout, stderr, &stop_requested);
    console.awaits_input = signals_interrupt_calls;
    struct invocation invocation;
    struct error error = {FAULT_FAILED, ""}, unwritten;

    bool understood = invocation_read(argc, argv, &invocation, &error);
    if (invocation.request.alone)
        launcher_ignore();
    if (understood && carry_out(&invocation, &console, &error))
        error = (struct error){FAULT_NONE, ""};
    // Lost results outweigh any outcome but a failure that names its own cause.
    if (!screen_close(&screen, &unwritten) && !(error.fault == FAULT_FAILED && error.message[0]))
        error = unwritten;

    if (!understood)
        refuse_usage(&invocation, &console, &error);
    else if (error.message[0])
        console_notice(&console, "%s", error.message);
    invocation_free(&invocation);
    return exit_statuses[error.fault];
}
