#include "cli/help.h"

#include <string.h>

#include "cli/options.h"

enum { WIDTH = 80, HELP_COLUMN = 24 };

/** Fills lines from column `indent`; `column` is how much of the first one is taken. */
static void print_wrapped(FILE *out, const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length >= WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        int gap = column < indent ? indent - column : column > 0;
        fprintf(out, "%*s%.*s", gap, "", length, text);
        column += gap + length;
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}

static void print_option(FILE *out, const struct option_row *row)
{
    int column = row->letter ? fprintf(out, "  -%c, ", row->letter) : fprintf(out, "  ");
    column += fprintf(out, "--%s %s", row->name, row->argument ? row->argument : "");
    print_wrapped(out, row->help, column, HELP_COLUMN);
}

static void print_options(FILE *out, enum command_id command)
{
    for (enum option_group group = 0; group < GROUPS; group++) {
        bool titled = false;
        for (const struct option_row *row = options; row < options + option_count; row++) {
            if (row->group != group || !option_applies(row, command))
                continue;
            if (!titled)
                fprintf(out, "\n%s:\n", option_group_titles[group]);
            titled = true;
            print_option(out, row);
        }
    }
}

static void print_example(FILE *out, const struct example *example)
{
    if (example->line)
        fprintf(out, "  # %s\n  %s\n", example->purpose, example->line);
}

static void print_command_help(FILE *out, enum command_id id)
{
    const struct command *command = &commands[id];
    fprintf(out, "Usage: tilestar %s %s%s[OPTION...]\n\n%s.\n\n", command->name, command->operands,
            *command->operands ? " " : "", command->summary);
    print_wrapped(out, command->details, 0, 0);
    print_options(out, id);
    fputs("\nExamples:\n", out);
    for (int at = 0; at < MOST_EXAMPLES; at++)
        print_example(out, &command->examples[at]);
}

static void print_program_help(FILE *out)
{
    fputs("Usage: tilestar COMMAND [OPTION...]\n\n"
          "Solves sliding-tile puzzles optimally and generates labelled datasets, alone,\n"
          "under mpirun or under srun.\n\nCommands:\n",
          out);
    for (int id = 0; id < COMMANDS; id++)
        fprintf(out, "  %-10s %s\n", commands[id].name, commands[id].summary);
    fputs("\n'tilestar COMMAND --help' gives a command's options, and 'tilestar --version'\n"
          "the version.\n\nExamples:\n",
          out);
    print_example(out, commands[COMMAND_SOLVE].examples);
    print_example(out, commands[COMMAND_GENERATE].examples);
    fputs("\nExit status:\n"
          "  0   done\n"
          "  1   failed while running, or verify found a wrong or longer answer\n"
          "  2   bad usage or input\n"
          "  75  stopped early; run it again\n",
          out);
}

void help_print(FILE *out, enum command_id command)
{
    if (command == COMMANDS)
        print_program_help(out);
    else
        print_command_help(out, command);
}
