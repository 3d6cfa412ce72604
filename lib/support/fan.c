#include "fan.h"
#include <stdio.h>

bool nt_fan_shows(nt_fan *fan, size_t rank, const nt_node *node)
{
    if (rank < fan->most || node->flags & NT_NODE_CHOSEN)
        return true;
    fan->left_out++;
    fan->left_out_cut += (node->flags & NT_NODE_CUT) != 0;
    fan->left_out_prob += node->prob;
    return false;
}

nt_node nt_fan_rest(nt_fan *fan, size_t parent)
{
    snprintf(fan->label, sizeof fan->label, "%zu more", fan->left_out);
    return (nt_node){parent, fan->label, fan->left_out_prob,
                     NULL,   NULL,       NT_NODE_LEFTOVER | NT_NODE_PLAIN};
}
