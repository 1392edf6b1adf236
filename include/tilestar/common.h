/* What all of Tilestar's libraries share.
 *
 * The library keeps no global state, prints nothing and never exits. One thread at a time may use
 * a handle, unless its declaration says otherwise. Later releases only add names and enum values.
 *
 * A NULL pointer is refused, unless a declaration gives it a meaning: a call that can fail does so,
 * one that reads a value gives the value for "none", and any other does nothing.
 */
#ifndef TILESTAR_COMMON_H
#define TILESTAR_COMMON_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TILESTAR_API extern "C" __attribute__((visibility("default")))
#else
#define TILESTAR_API extern __attribute__((visibility("default")))
#endif

/** What a call that can fail returns. */
typedef enum tilestar_result {
    TILESTAR_OK = 0,
    TILESTAR_REFUSED = 1, /* a bad argument, or too little disk or memory for the tables */
    TILESTAR_FAILED = 2,  /* something went wrong while running, such as memory running out */
    TILESTAR_CANCELLED = 3
} tilestar_result;

/** The facts of one iteration. */
typedef enum tilestar_measure {
    TILESTAR_BOUND = 0,     /* of cost or of depth; for a beam, the best cost so far */
    TILESTAR_EXPANDED = 1,  /* nodes whose children were made */
    TILESTAR_GENERATED = 2, /* children made, without those that pruning forbids */
    TILESTAR_SECONDS = 3,
    TILESTAR_COMPLETE = 4, /* 1 if it ran to its end and, unless a beam, met no goal; else 0 */
    TILESTAR_WIDTH = 5     /* of a beam; 0 for any other iteration */
} tilestar_measure;

/** Such as "1.0.0". */
TILESTAR_API const char *tilestar_version(void);

#endif
