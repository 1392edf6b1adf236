#include <fcntl.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/help.h"
#include "cli/invocation.h"
#include "cli/screen.h"
#include "cli/signals.h"
#include "mpi/launcher.h"

static const int exit_statuses[] = {[FAULT_NONE] = EXIT_SUCCESS,
                                    [FAULT_FAILED] = EXIT_FAILURE,
                                    [FAULT_REFUSED] = 2,
                                    [FAULT_STOPPED] = EX_TEMPFAIL};

// A launcher ends all ranks once one has failed, so the silent ones give the other time to speak.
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

static void explain_usage(const struct invocation *invocation, const struct console *console,
                          const struct error *error)
{
    if (launcher_rank() != 0) {
        clock_sleep(SILENT_RANK_SECONDS);
        return;
    }
    console_notice(console, "%s", error->message);
    if (invocation->command == COMMANDS)
        fputs("Try 'tilestar --help'.\n", stderr);
    else
        fprintf(stderr, "Try 'tilestar %s --help'.\n", commands[invocation->command].name);
}

static bool carry_out(const struct invocation *invocation, const struct console *console,
                      struct error *error)
{
    if (invocation->wish == WISH_RUN) {
        const struct command *command = &commands[invocation->command];
        if (command->heeds_stop)
            signals_catch_stops();
        signals_stop_after(invocation->request.time);
        return (!command->is_parallel && launcher_rank() != 0) ||
               command->run(&invocation->request, console, error);
    }
    if (launcher_rank() != 0)
        return true;
    if (invocation->wish == WISH_HELP)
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
    if (understood && carry_out(&invocation, &console, &error))
        error = (struct error){FAULT_NONE, ""};
    // Lost results outweigh any outcome but a failure that names its own cause.
    if (!screen_close(&screen, &unwritten) && !(error.fault == FAULT_FAILED && error.message[0]))
        error = unwritten;

    if (!understood)
        explain_usage(&invocation, &console, &error);
    else if (error.message[0])
        console_notice(&console, "%s", error.message);
    invocation_free(&invocation);
    return exit_statuses[error.fault];
}
