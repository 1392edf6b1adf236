// Progress in words.
#pragma once

#include "request/console.h"

enum { PROGRESS_TEXT = 512 };

/** "1200/5000 boards, 3400/s, 1m05s left", then what is known of a long board. */
void progress_text(const struct progress *progress, char text[PROGRESS_TEXT]);
