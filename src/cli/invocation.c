#include "cli/invocation.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "cli/options.h"
#include "cli/usage.h"

// What getopt_long returns. The row `options[i]` is FIRST_ROW + i.
enum { OPERAND = 1, NO_VALUE = ':', UNKNOWN = '?', HELP = 'h', VERSION = 'V', FIRST_ROW = 256 };

struct syntax {
    char letters[2 * MOST_OPTIONS];
    struct option names[MOST_OPTIONS + 3];
};

// All rows are known to all commands, so that a misplaced option gets its own message.
static void describe_syntax(struct syntax *syntax)
{
    *syntax = (struct syntax){"-:hV", {{"help", 0, NULL, HELP}, {"version", 0, NULL, VERSION}}};
    char *letter = strchr(syntax->letters, '\0');
    for (size_t at = 0; at < option_count; at++) {
        const struct option_row *row = &options[at];
        int takes = row->argument ? required_argument : no_argument;
        syntax->names[2 + at] = (struct option){row->name, takes, NULL, FIRST_ROW + (int)at};
        if (row->letter)
            *letter++ = row->letter;
        if (row->letter && row->argument)
            *letter++ = ':';
    }
}

static const struct option_row *row_of(int code)
{
    for (size_t at = 0; at < option_count; at++)
        if (code == FIRST_ROW + (int)at || (code && code == options[at].letter))
            return &options[at];
    return NULL;
}

/** Suggests the command's option that begins most like the word. */
static bool refuse_unknown(const char *word, enum command_id command, struct error *error)
{
    const struct option_row *flag = row_of(optopt);
    if (flag)
        return error_refuse(error, "--%s takes no value", flag->name);

    const char *name = word + strspn(word, "-"), *likeliest = NULL;
    size_t most_shared = 2;
    for (size_t at = 0; at < option_count; at++) {
        size_t shared = 0;
        while (name[shared] && name[shared] == options[at].name[shared])
            shared++;
        if (shared > most_shared && option_applies(&options[at], command)) {
            most_shared = shared;
            likeliest = options[at].name;
        }
    }
    if (likeliest)
        return error_refuse(error, "unknown option '%s'; did you mean --%s?", word, likeliest);
    return error_refuse(error, "unknown option '%s'", word);
}

static void add_to_work_hash(struct request *request, const char *word)
{
    request->work_hash = hash_bytes(request->work_hash, word, strlen(word) + 1);
}

static void add_file(struct invocation *invocation, char *path)
{
    invocation->files[invocation->request.file_count++] = path;
    add_to_work_hash(&invocation->request, path);
}

static bool read_option(const struct option_row *row, const char *text,
                        struct invocation *invocation, uint64_t *given, struct error *error)
{
    uint64_t bit = (uint64_t)1 << (row - options);
    if (!option_applies(row, invocation->command))
        return error_refuse(error, "%s does not take --%s", commands[invocation->command].name,
                            row->name);
    if (row->once && (*given & bit))
        return error_refuse(error, "--%s may be given only once", row->name);
    *given |= bit;
    // A shell variable that is not set makes the next option look like this one's value.
    if (text && strncmp(text, "--", 2) == 0)
        return error_refuse(error, "--%s needs a value before %s", row->name, text);

    if (!row->per_rank) {
        add_to_work_hash(&invocation->request, row->name);
        add_to_work_hash(&invocation->request, text ? text : "");
    }
    struct error takes;
    return row->read(row, text, &invocation->request, &takes) ||
           error_refuse(error, "--%s takes %s, not '%s'", row->name, takes.message, text);
}

/** `argv[0]` is the command's name. */
static bool read_words(int argc, char *argv[], struct invocation *invocation, struct error *error)
{
    struct request *request = &invocation->request;
    struct syntax syntax;
    describe_syntax(&syntax);
    uint64_t given = 0;
    bool good = true;
    add_to_work_hash(request, argv[0]);
    optind = 0; // starts getopt_long afresh
    for (int word = 1, code;
         (code = getopt_long(argc, argv, syntax.letters, syntax.names, NULL)) != -1;
         word = optind) {
        if (code == HELP || code == VERSION) {
            invocation->action = code == HELP ? ACTION_HELP : ACTION_VERSION;
            return true;
        }
        if (code == OPERAND)
            add_file(invocation, optarg);
        else if (!good) // the first fault is the one to report; only --help and --alone still count
            request->alone |= strcmp(argv[word], "--alone") == 0;
        else if (code == UNKNOWN)
            good = refuse_unknown(argv[word], invocation->command, error);
        else if (code == NO_VALUE)
            good = error_refuse(error, "%s needs a value", argv[word]);
        else
            good = read_option(row_of(code), optarg, invocation, &given, error);
    }
    while (optind < argc) // after "--"
        add_file(invocation, argv[optind++]);
    return good && usage_settle(invocation->command, request, error);
}

/** The words as one line that a shell would read back as them, or NULL. */
static char *quote_for_shell(int argc, char *argv[])
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    struct bytes line = {0};
    for (int at = 0; at < argc; at++) {
        size_t quotes = !*argv[at] || argv[at][strspn(argv[at], plain)];
        bytes_put(&line, "'", quotes);
        for (const char *letter = argv[at]; *letter; letter++)
            bytes_put(&line, *letter == '\'' ? "'\\''" : letter, *letter == '\'' ? 4 : 1);
        bytes_put(&line, "'", quotes);
        bytes_put(&line, at + 1 < argc ? " " : "", 1);
    }
    if (line.failed)
        bytes_free(&line);
    return (char *)line.data;
}

static bool find_command(const char *name, enum command_id *command, struct error *error)
{
    for (*command = 0; *command < COMMANDS; ++*command)
        if (strcmp(name, commands[*command].name) == 0)
            return true;
    if (name[0] == '-')
        return error_refuse(error, "a command, such as solve, must come before %s", name);
    return error_refuse(error, "unknown command '%s'", name);
}

static bool is_one_of(const char *word, const char *name, char letter)
{
    word += strspn(word, "-");
    return strcmp(word, name) == 0 || (word[0] == letter && !word[1]);
}

bool invocation_read(int argc, char *argv[], struct invocation *invocation, struct error *error)
{
    *invocation = (struct invocation){.command = COMMANDS, .request = options_defaults()};
    if (argc < 2)
        return error_refuse(error, "a command is needed, such as solve or generate");
    if (is_one_of(argv[1], "version", VERSION)) {
        invocation->action = ACTION_VERSION;
        return true;
    }
    if (is_one_of(argv[1], "help", HELP)) {
        invocation->action = ACTION_HELP;
        return argc == 2 || find_command(argv[2], &invocation->command, error);
    }
    if (!find_command(argv[1], &invocation->command, error))
        return false;

    invocation->request.files = invocation->files = calloc(argc, sizeof *invocation->files);
    invocation->request.command_line = invocation->command_line = quote_for_shell(argc, argv);
    if (!invocation->files || !invocation->command_line)
        return error_no_memory(error);
    return read_words(argc - 1, argv + 1, invocation, error);
}

void invocation_free(struct invocation *invocation)
{
    free(invocation->files);
    free(invocation->command_line);
}
