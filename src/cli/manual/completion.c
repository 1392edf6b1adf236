#include "cli/manual/manual.h"

#include "cli/options.h"

static void put_values(FILE *out)
{
    for (const struct option_row *row = options; row < options + option_count; row++) {
        if (!row->word_count)
            continue;
        fprintf(out, "    *:--%s) words='", row->name);
        for (int word = 0; word < row->word_count; word++)
            fprintf(out, " %s", row->words[word]);
        fputs("' ;;\n", out);
    }
}

static void put_options(FILE *out)
{
    for (enum command_id command = 0; command < COMMANDS; command++) {
        fprintf(out, "    %s:*) [[ $2 == -* ]] && words='--help", commands[command].name);
        for (const struct option_row *row = options; row < options + option_count; row++)
            if (option_applies(row, command))
                fprintf(out, " --%s", row->name);
        fputs("' ;;\n", out);
    }
}

void write_bash_completion(FILE *out)
{
    fputs(
        "# shellcheck shell=bash\n_tilestar() {\n    local words=\n"
        "    case ${COMP_WORDS[1]}:$3 in\n    tables:tables) words='build list verify remove' ;;\n",
        out);
    put_values(out);
    put_options(out);
    fputs("    esac\n    ((COMP_CWORD == 1)) && words='--help --version", out);
    for (int command = 0; command < COMMANDS; command++)
        fprintf(out, " %s", commands[command].name);
    fputs("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
          "complete -o default -F _tilestar tilestar\n",
          out);
}
