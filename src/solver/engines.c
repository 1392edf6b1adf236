#include "solver/engines.h"

#include "solver/textbook.h"

struct engine *engine_open(const struct method *method, enum kernel_choice kernel,
                           const struct table_store *store, struct error *error)
{
    (void)kernel;
    return textbook_engine_open(method, store, error);
}
