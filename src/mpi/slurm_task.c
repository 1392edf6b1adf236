#include "mpi/slurm_task.h"

#include "base/files.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long task_id(void)
{
    const char *text = getenv("SLURM_TASK_PID");
    return text ? strtol(text, NULL, 10) : 0;
}

/** Where `word` ends in /proc/PROCESS/FILE, whose start is left in `text`; or NULL. */
static const char *find_in_proc(long process, const char *file, const char *word,
                                char text[PATH_MAX])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, file);
    const char *found = memmem(text, read_file_start(path, text, PATH_MAX), word, strlen(word));
    return found ? found + strlen(word) : NULL;
}

// sbatch passes on the variables of the step that it was called in. Slurm runs its copy of the
// script as slurm_script, under a daemon titled "slurmstepd: [JOB.batch]". The first name is gone
// after an exec, and some sites hide the second.
static bool is_batch_script(long task)
{
    char text[PATH_MAX];
    if (find_in_proc(task, "cmdline", "/slurm_script", text))
        return true;
    const char *parent = find_in_proc(task, "status", "\nPPid:", text);
    return parent && find_in_proc(strtol(parent, NULL, 10), "cmdline", ".batch", text);
}

// SLURM_PTY_PORT alone does not tell: steps that are started from such a shell inherit it.
static bool has_terminal(long task)
{
    char path[PATH_MAX], target[PATH_MAX] = "";
    snprintf(path, sizeof path, "/proc/%ld/fd/0", task);
    return getenv("SLURM_PTY_PORT") && readlink(path, target, sizeof target - 1) > 0 &&
           strstr(target, "/dev/pts/");
}

// An interactive shell gives each command a process group of its own, or inside $(...) has it
// ignore SIGTSTP. A script, which every task would run, does neither.
static bool is_under_job_control(long task)
{
    struct sigaction suspend;
    return getpgrp() != getpgid((pid_t)task) ||
           (sigaction(SIGTSTP, NULL, &suspend) == 0 && suspend.sa_handler == SIG_IGN);
}

bool slurm_task_is_this_process(void)
{
    return task_id() == getpid();
}

bool slurm_task_has_no_peers(void)
{
    long task = task_id();
    return is_batch_script(task) || (has_terminal(task) && is_under_job_control(task));
}
