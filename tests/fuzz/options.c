// Command lines, a word on each line, with their goals and tile costs.
#include "harness.h"

#include "cli/invocation.h"
#include "input/goal_choice.h"
#include "job/describe.h"

#include <string.h>

enum { MOST_WORDS = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *rest = text,
         *words[MOST_WORDS + 1] = {"tilestar"};
    int count = 1;
    while (rest && count < MOST_WORDS)
        words[count++] = strsep(&rest, "\n");
    struct invocation invocation;
    const struct request *request = &invocation.request;
    struct error error;
    struct shape shape;
    struct board goal;
    struct method method;
    // @FILE would open a file of the fuzzer's choosing.
    if (invocation_read(count, words, &invocation, &error) && invocation.action == ACTION_RUN &&
        goal_without_boards(request, &shape, &goal, &error) &&
        !(request->tile_costs && *request->tile_costs == '@') &&
        describe_method(request, shape, &goal, &method, &error) &&
        !(method_guarantee(&method) >= 1))
        abort();
    invocation_free(&invocation);
    free(text);
    return 0;
}
