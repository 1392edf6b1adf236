#include "cli/manual/manual.h"

#include "cli/options.h"

static void put_text(FILE *out, const char *text)
{
    fputs("\\&", out);
    for (; *text; text++)
        if (*text == '-' || *text == '\\' || *text == '\'' || *text == '~')
            fputs(*text == '-'    ? "\\-"
                  : *text == '\\' ? "\\e"
                  : *text == '~'  ? "\\(ti"
                                  : "\\(aq",
                  out);
        else
            fputc(*text, out);
}

static void put_command(FILE *out, const struct command *command)
{
    fprintf(out, ".SS \"%s ", command->name);
    put_text(out, command->operands);
    fprintf(out, "\"\n%s.\n", command->summary);
    put_text(out, command->details);
    for (const struct example *example = command->examples;
         example < command->examples + MOST_EXAMPLES && example->line; example++) {
        fprintf(out, "\n.PP\n%s:\n.RS\n.nf\n", example->purpose);
        put_text(out, example->line);
        fputs("\n.fi\n.RE", out);
    }
    fputc('\n', out);
}

static void put_option(FILE *out, const struct option_row *row)
{
    fputs(".TP\n\\fB", out);
    if (row->letter)
        fprintf(out, "\\-%c, ", row->letter);
    put_text(out, "--");
    put_text(out, row->name);
    fputs("\\fR ", out);
    put_text(out, row->argument ? row->argument : "");
    fputc('\n', out);
    put_text(out, row->help);
    const char *joint = "\nFor ";
    for (enum command_id command = 0; command < COMMANDS; command++)
        if (option_applies(row, command)) {
            fprintf(out, "%s%s", joint, commands[command].name);
            joint = ", ";
        }
    fputs(".\n", out);
}

void write_manual_page(FILE *out)
{
    fputs(".TH TILESTAR 1 \"\" \"Tilestar " TILESTAR_VERSION "\"\n"
          ".SH NAME\ntilestar \\- solve sliding\\-tile puzzles optimally, and generate labelled "
          "datasets\n"
          ".SH SYNOPSIS\n.B tilestar\n.I COMMAND\n.RI [ OPTION ...]\n"
          ".SH DESCRIPTION\nOne binary runs alone, under mpirun and under srun. Results go to "
          "standard output,\n"
          "and everything else to standard error.\n.SH COMMANDS\n",
          out);
    for (int command = 0; command < COMMANDS; command++)
        put_command(out, &commands[command]);
    fputs(".SH OPTIONS\n", out);
    for (enum option_group group = 0; group < GROUPS; group++) {
        fprintf(out, ".SS %s\n", option_group_titles[group]);
        for (const struct option_row *row = options; row < options + option_count; row++)
            if (row->group == group)
                put_option(out, row);
    }
    fputs(".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nFailed while running, or verify found a wrong "
          "or longer answer.\n"
          ".TP\n2\nBad usage or input, refused before any search.\n.TP\n75\nStopped early. Run it "
          "again.\n"
          ".SH ENVIRONMENT\n.TP\nTILESTAR_TABLES\nThe table cache.\n"
          ".TP\nTILESTAR_PATIENCE\nThe seconds after which a silent rank ends the job. Default: "
          "600.\n"
          ".TP\nOMP_NUM_THREADS\nThreads for each rank.\n.TP\nTMPDIR\nWhere the input is kept "
          "during a run.\n"
          ".SH SEE ALSO\nThe manual in share/doc/tilestar, and the job scripts in "
          "share/tilestar/jobs.\n",
          out);
}
