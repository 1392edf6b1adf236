#include "tables/partition.h"

enum { MOST_BAND_MEMBERS = 8, FEWEST_BAND_MEMBERS = 3 };

// The pattern of each cell of a 5x5 board (Korf and Felner, 2002). Every canonical blank lies in
// pattern a. Patterns of seven tiles take twenty times the memory, and gave no fewer nodes.
static const char FIVE_BY_FIVE[] = "aaabb"
                                   "aaabb"
                                   "ccabb"
                                   "ccddd"
                                   "ccddd";

// Next best to 7-8 on 4x4, in a hundredth of the memory (Felner, Korf and Hanan, 2004).
static const char SMALL_FOUR_BY_FOUR[] = "aaaa"
                                         "bbcc"
                                         "bbcc"
                                         "bbcc";

static bool fits(const struct table_identity *identity, uint64_t memory)
{
    return bits_form.bytes(identity) <= memory;
}

static struct table_identity from_diagram(struct shape shape, int blank, const char *diagram)
{
    struct table_identity identity = table_identity_of(&bits_form, shape, blank);
    for (int cell = 0; diagram[cell]; cell++) {
        uint32_t pattern = (uint32_t)(diagram[cell] - 'a');
        identity.homes[pattern] |= cell == blank ? 0 : cell_bit(cell);
        identity.pattern_count =
            pattern < identity.pattern_count ? identity.pattern_count : pattern + 1;
    }
    return identity;
}

/** Runs of cells in reading order, as even as can be. The shape is no wider than tall, so each run
 *  is compact. */
static struct table_identity banded(struct shape shape, int blank, int count)
{
    struct table_identity identity = table_identity_of(&bits_form, shape, blank);
    int tiles = shape_cells(shape) - 1;
    identity.pattern_count = (uint32_t)count;
    for (int tile = 0; tile < tiles; tile++)
        identity.homes[count - 1 - (tiles - 1 - tile) * count / tiles] |=
            cell_bit(tile + (tile >= blank));
    return identity;
}

bool partition_choose(struct shape shape, int blank, uint64_t memory,
                      struct table_identity *identity)
{
    int cells = shape_cells(shape), tiles = cells - 1;
    if (cells > MAX_TABLE_CELLS)
        return false;
    if (cells == MAX_TABLE_CELLS) {
        *identity = from_diagram(shape, blank, FIVE_BY_FIVE);
        if (fits(identity, memory))
            return true;
    }
    // Past 20 cells, patterns of eight have over eight billion placements each.
    int most = cells <= MOST_CELLS_FOR_ONE_TABLE ? MAX_MEMBERS : MOST_BAND_MEMBERS - (cells > 20);
    for (int count = (tiles + most - 1) / most; tiles / count >= FEWEST_BAND_MEMBERS; count++) {
        *identity = banded(shape, blank, count);
        if (count == 2 && shape.rows == 4 && shape.columns == 4 && !fits(identity, memory))
            *identity = from_diagram(shape, blank, SMALL_FOUR_BY_FOUR);
        if (fits(identity, memory))
            return true;
    }
    return false;
}

bool partition_open(struct partition *partition, const struct table_identity *identity,
                    const struct table_store *store, struct error *error)
{
    *partition = (struct partition){.count = (int)identity->pattern_count};
    bool has_mirror = frame_mirror(table_shape(identity), (int)identity->blank, &partition->mirror);
    partition->views = has_mirror && partition->count > 1 ? MOST_VIEWS : 1;
    if (!table_file_open(&partition->file, &bits_form, identity, store, error) ||
        !bit_tables_lay_out(&partition->bits, identity, error))
        return false;
    bit_tables_attach(&partition->bits, partition->file.data);
    return true;
}

void partition_close(struct partition *partition)
{
    bit_tables_free(&partition->bits);
    table_file_close(&partition->file);
}

bool look_up_views(const struct pattern_table *tables, int per_view, const struct frame *mirror,
                   int views, const struct board *board, struct lookup *lookups)
{
    const struct board images[MOST_VIEWS] = {*board, frame_board(mirror, board)};
    int count = views * per_view;
    for (int at = 0; at < count; at++) {
        const struct pattern_table *table = &tables[at % per_view];
        lookups[at].table = table;
        lookups[at].placement = pattern_place(&table->pattern, &images[at / per_view]);
    }
    walk_downhill(lookups, count);
    for (int at = 0; at < count; at++)
        if (lookups[at].distance == NO_DISTANCE)
            return false;
    return true;
}

bool partition_look_up(const struct partition *partition, int views, const struct board *board,
                       struct lookup *lookups)
{
    return look_up_views(partition->bits.patterns, partition->count, &partition->mirror, views,
                         board, lookups);
}
