// Journals. Their checksums are put right first, so that the fuzzer gets behind them.
#include "harness.h"

#include "solver/board_search.h"
#include "store/frames.h"
#include "store/journal.h"

#include <string.h>
#include <zlib.h>

static void mend_checksums(uint8_t *data, size_t size)
{
    uint32_t head[2];
    for (size_t at = SIGNATURE_BYTES; at + FRAME_HEAD_BYTES <= size;
         at += FRAME_HEAD_BYTES + head[1]) {
        memcpy(head, data + at, sizeof head);
        if (head[1] > size - at - FRAME_HEAD_BYTES)
            return;
        head[0] =
            (uint32_t)crc32(0, data + at + sizeof *head, FRAME_HEAD_BYTES - sizeof *head + head[1]);
        memcpy(data + at, head, sizeof *head);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes copy = {0};
    bytes_put(&copy, data, size);
    mend_checksums(copy.data, size);
    struct description description;
    struct history history;
    struct error error;
    struct journal *journal =
        journal_open(file_holding(copy.data, size), NULL, &description, &history, &error);
    struct search_config config = {.puzzle = description.puzzle};
    struct board_search search = {0};
    for (struct journal_entry entry; journal && journal_next(journal, &entry, &error);)
        if (entry.answered)
            answer_decode(&entry.bytes, config.puzzle.shape, &search.answer);
        else
            board_search_decode(entry.bytes, &config, &search);
    board_search_free(&search);
    journal_close(journal);
    description_free(&description);
    history_free(&history);
    bytes_free(&copy);
    return 0;
}
