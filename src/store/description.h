// What a run is: the head of a journal, and the attributes of a results file.
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "dataset/seeded.h"
#include "puzzle/notation.h"
#include "solver/answer.h"

enum { SPLIT_PARTS = 3, FINGERPRINT_TEXT = 17 };

/** What results hold besides the answers themselves. */
struct contents {
    bool first_moves, path;           // --labels
    bool path_first_moves;            // --labels too; only with `path`
    bool omit_iterations, omit_moves; // --omit
    int split[SPLIT_PARTS];           // --split, in percent; all 0 for none
    // These follow from the options: see description_note_beams and description_note_seed.
    bool widths;    // iterations may be beams
    bool cut_short; // a limit may end a board that has a solution
    bool walks;     // the boards are ends of walks
};

static inline bool contents_have_split(const struct contents *contents)
{
    return contents->split[0] || contents->split[1] || contents->split[2];
}

static inline enum labelling contents_labelling(const struct contents *contents)
{
    return contents->path_first_moves ? LABEL_PATH
           : contents->first_moves    ? LABEL_BOARD
                                      : LABEL_NONE;
}

// As --labels and --omit spell them; "" for none.
const char *contents_labels(const struct contents *contents);
const char *contents_omitted(const struct contents *contents);

/** Owns its JSON values. */
struct description {
    struct puzzle puzzle;
    struct notation notation;
    struct contents contents;
    uint64_t total_boards;             // of the whole input
    uint64_t first_board, board_count; // this shard's part of it
    int shard, shards;                 // 0 of 1 for a whole run
    size_t id_width;                   // the longest id of the whole input; 0 if it has none
    uint64_t input_digest;             // of the whole input's ids and boards, in order

    struct seeded_boards seeded; // of `generate --count`; follows from the options

    /** Name -> string, for each option that defines the result and is not a field above, spelled
     *  one way only: "memory", "algorithm", "seed" and so on. */
    json_t *options;
    /** Name -> string or number, for what does not: "program_version", "tables", "patterns",
     *  "guarantee". */
    json_t *facts;
    /** NULL, or an array of {"length", "wanted", "found", "method"}. */
    json_t *quotas;
};

/** Shares the JSON values; free both. */
struct description description_copy(const struct description *description);
void description_free(struct description *description);

/** Sets the contents that the algorithm implies. */
void description_note_beams(struct description *description);
/** Sets what the options "seed" and "walk" imply. False if either is malformed. */
bool description_note_seed(struct description *description);

static inline const char *description_moves_of(const struct description *description)
{
    return description->notation.of_tile ? "tile" : "blank";
}

/** Sixteen hexadecimal digits that stand for everything but `facts`. */
void description_fingerprint(const struct description *description, char text[FINGERPRINT_TEXT]);

/** Whether two runs are of one puzzle and hold the same things. Refuses as the next does. */
bool description_same_columns(const struct description *found, const struct description *wanted,
                              struct error *error);
/** Whether two runs, whatever their shards, have the same input and options. If not, refuses with
 *  the first difference, such as "it was made with --memory 5G, not 500M". */
bool description_same_run(const struct description *found, const struct description *wanted,
                          struct error *error);
/** Whether the run `wanted` can go on from what `found` has done: it is the same run and shard, or
 *  the same dataset with a larger --count. Refuses as the last does. */
bool description_leads_to(const struct description *found, const struct description *wanted,
                          struct error *error);
