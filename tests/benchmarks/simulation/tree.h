// What record.c measures of a real board's search tree, and stand_in.c scales to any length of job.
#pragma once

#include <stdint.h>

enum { MOST_ROOTS = 1 << 18, RECORDED_STOPS = 64, MOST_BRANCHES = 512 };

/** The branches that were left of a root when its search was stopped, in search order. */
struct stop {
    uint32_t branches;
    double nodes_before[MOST_BRANCHES + 1]; // of each branch, and then of all
};

struct recorded_tree {
    double frontier_seconds; // to expand the frontier, in a workspace that is new
    double growth;           // of the nodes, from one iteration to the next
    struct stop stops[RECORDED_STOPS];
    uint32_t roots;
    double nodes_before[MOST_ROOTS + 1]; // of each root, and then of all
};
