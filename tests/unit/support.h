// What every unit test needs: cmocka, and the places that tests read and write.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

enum { SKIPPED = 77 }; // the exit status that tests.cmake gives that meaning

#define FIXTURES SOURCE_FOLDER "/tests/fixtures/format-1/"

/** Opens a file of the published data beside the checkout, such as "data/korf100.tsv".
 *  Where there is none, says so and ends the test program as skipped. */
FILE *open_published(const char *name);

/** The table cache that all tests share: TILESTAR_TABLES, else build/tables. */
const char *test_tables_folder(void);

/** cmocka setup and teardown: `*state` is the path of an empty folder. */
int make_scratch_folder(void **state);
int remove_scratch_folder(void **state);
