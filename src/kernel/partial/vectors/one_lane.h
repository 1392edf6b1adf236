// What SSE4.1 and NEON share. The contracts are in vectors.h.
#pragma once

HOT vector by_view(vector a, vector b)
{
    return (vector){a[0], a[1], b[2], b[3]};
}

HOT vector load_lanes(const void *const *from, size_t offset)
{
    return load((const char *)from[0] + offset);
}

HOT vector spread_words(const uint32_t *const *from)
{
    return ZEROS + *from[0];
}

HOT void store_pairs(void *to, vector a, vector b)
{
    store(to, a);
    store((char *)to + sizeof a, b);
}

HOT vector gather(const uint32_t *table, const uint32_t *indexes)
{
    return (vector){table[indexes[0]], table[indexes[1]], table[indexes[2]], table[indexes[3]]};
}

HOT uint32_t *append(const struct partial_model *model, uint32_t *to, vector value, unsigned chosen)
{
    store(to, shuffle(value, load(model->chosen_bytes[chosen])));
    return to + model->places[chosen][VECTOR_WORDS];
}
