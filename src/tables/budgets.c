#include "tables/budgets.h"

#include "tables/bits.h"
#include "tables/flags.h"
#include "tables/residuals.h"

const char *smaller_budget(struct table_identity *identity)
{
    const struct table_form *form = table_form_of(identity);
    if (form != &flags_form && form != &residuals_form)
        return NULL;
    fifteen_identity(form == &flags_form ? &residuals_form : &bits_form, table_shape(identity),
                     (int)identity->blank, UINT64_MAX, identity);
    return form == &flags_form ? "3G" : "500M";
}
