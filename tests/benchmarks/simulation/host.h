#pragma once

enum { MOST_RANKS = 4096 }; // as in cluster.xml

/** Simulated ranks share their code, as those of a real node do, and so their statics too. */
int simulated_rank(void);
