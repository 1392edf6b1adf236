#include "experiments.h"

int main(void)
{
    compare_on_uniform_trees();
    compare_on_grids();
    compare_on_the_8_puzzle();
    compare_with_real_costs();
    compare_in_games();
    return 0;
}
