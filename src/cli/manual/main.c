#include "cli/manual/manual.h"

#include <stdbool.h>
#include <stdlib.h>

static bool write_file(const char *path, void (*write)(FILE *out))
{
    FILE *out = fopen(path, "w");
    if (out)
        write(out);
    if (out && fclose(out) == 0)
        return true;
    perror(path);
    return false;
}

int main(int argc, char *argv[])
{
    return argc == 3 && write_file(argv[1], write_manual_page) &&
                   write_file(argv[2], write_bash_completion)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
