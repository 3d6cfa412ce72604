/* One step in a picture: its best candidates, the chosen one, and one node for "N more".
 *
 *     nt_fan fan = {.most = 3};
 *     for each candidate: if (nt_fan_shows(&fan, rank, &node)) label the node and add it
 *     if (fan.left_out > 0) add nt_fan_rest(&fan, parent) */
#ifndef NEXTOK_FAN_H
#define NEXTOK_FAN_H

#include <nextok/tree.h>
#include <stdbool.h>

typedef struct nt_fan {
    size_t most; /* how many of the best are drawn */

    /* The candidates that are not drawn. */
    size_t left_out, left_out_cut;
    double left_out_prob;
    char label[32];
} nt_fan;

/* Whether to draw a candidate, whose rank counts from 0. If not, it joins the rest. Only the node's
 * prob and flags are read. */
bool nt_fan_shows(nt_fan *fan, size_t rank, const nt_node *node);

/* The node that stands for the rest. Its text lasts as long as the fan. */
nt_node nt_fan_rest(nt_fan *fan, size_t parent);

#endif
