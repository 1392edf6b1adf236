#include "support.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_FOLDERS = 8 };

FILE *open_published(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/../shared/%s", SOURCE_FOLDER, name);
    FILE *file = fopen(path, "r");
    if (!file) {
        printf("skipped: the published file %s is not here\n", name);
        exit(SKIPPED);
    }
    return file;
}

const char *test_tables_folder(void)
{
    const char *chosen = getenv("TILESTAR_TABLES");
    return chosen ? chosen : SOURCE_FOLDER "/build/tables";
}

int make_scratch_folder(void **state)
{
    *state = strdup("/tmp/tilestar-test-XXXXXX");
    return *state && mkdtemp(*state) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int remove_scratch_folder(void **state)
{
    int result = nftw(*state, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}
