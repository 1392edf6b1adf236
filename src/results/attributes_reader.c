#include "results/attributes_reader.h"

#include <stdlib.h>
#include <string.h>

#include "results/attributes.h"
#include "results/text_attribute.h"
#include "store/description_json.h"

static bool get_number(hid_t file, const char *name, double *value)
{
    hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool got = H5Sget_simple_extent_npoints(space) == 1 &&
               H5Aread(attribute, H5T_NATIVE_DOUBLE, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return got;
}

static bool has_number(hid_t file, const char *name, double expected)
{
    double found;
    return get_number(file, name, &found) && found == expected;
}

static bool has_text(hid_t file, const char *name, const char *expected)
{
    char *found = text_attribute_read(file, name);
    bool is_same = found && strcmp(found, expected) == 0;
    free(found);
    return is_same;
}

static bool check_format(hid_t file, const char *path, struct error *error)
{
    double version;
    if (!has_text(file, "format", FORMAT_NAME) || !get_number(file, "format_version", &version))
        return error_refuse(error, "%s is not a Tilestar results file, or is damaged", path);
    if (version != FORMAT_VERSION)
        return error_refuse(error,
                            "%s has results format %g, and this version of Tilestar reads only "
                            "format %d",
                            path, version, FORMAT_VERSION);
    return true;
}

static bool attempts_from_json(const char *text, struct history *history)
{
    json_t *attempts = json_loads(text, 0, NULL);
    bool valid = json_is_array(attempts);
    for (size_t i = 0; valid && i < json_array_size(attempts); i++) {
        json_t *facts = json_array_get(attempts, i);
        struct attempt *attempt = history_add(history, 0);
        valid = attempt && facts_are_valid(facts) && json_object_update(attempt->facts, facts) == 0;
    }
    json_decref(attempts);
    return valid;
}

// The first release wrote no checksum.
static bool checksum_holds(hid_t file, const char *run, const char *attempts)
{
    return H5Aexists(file, JSON_CHECKSUM_ATTRIBUTE) == 0 ||
           has_number(file, JSON_CHECKSUM_ATTRIBUTE, attributes_json_checksum(run, attempts));
}

bool attributes_read(hid_t file, const char *path, struct description *description,
                     struct history *history, struct error *error)
{
    if (!check_format(file, path, error))
        return false;
    char *run = text_attribute_read(file, "description");
    char *attempts = text_attribute_read(file, "attempts");
    bool valid = run && attempts && checksum_holds(file, run, attempts) &&
                 description_from_json(run, strlen(run), description) &&
                 attempts_from_json(attempts, history);
    free(run);
    free(attempts);
    return valid || error_refuse(error, "%s is damaged: its description cannot be read", path);
}

bool attributes_check(hid_t file, const char *path, const struct description *description,
                      const struct history *history, struct error *error)
{
    json_t *scalars = attributes_scalars(description, history);
    bool agree = scalars || error_no_memory(error);
    for (void *at = json_object_iter(scalars); agree && at;
         at = json_object_iter_next(scalars, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        agree = (json_is_string(value) ? has_text(file, name, json_string_value(value))
                                       : has_number(file, name, json_number_value(value))) ||
                error_refuse(error, "%s is damaged: its attribute %s contradicts its description",
                             path, name);
    }
    json_decref(scalars);
    return agree;
}
