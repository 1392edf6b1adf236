#include "tables/budgets.h"

#include "tables/bits.h"
#include "tables/flags.h"
#include "tables/residuals.h"

const char *smaller_budget(const struct table_form **form, struct table_identity *identity)
{
    if (*form != &flags_form && *form != &residuals_form)
        return NULL;
    if (identity->setting) {
        identity->setting = 0;
        return "5G";
    }
    *form = *form == &flags_form ? &residuals_form : &bits_form;
    fifteen_identity(*form, table_shape(identity), (int)identity->blank, UINT64_MAX, identity);
    return *form == &residuals_form ? "3G" : "500M";
}
