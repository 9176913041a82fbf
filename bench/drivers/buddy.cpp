// The method of Yamao and Takenaga on BuDDy: a variable for each placement, and
// the conjunction, cell by cell, of "no overlap" and "cannot move". It prints the
// count and the number of nodes.
#include <bdd.h>

#include "placements.h"

int main(int argc, char **argv) {
  const std::vector<Placement> all = placements(argc, argv);
  const int cells = std::atoi(argv[2]) * std::atoi(argv[3]);
  bdd_init(4000000, 400000);
  bdd_setmaxincrease(4000000);
  bdd_gbc_hook(nullptr);
  bdd_setvarnum(all.size());

  std::vector<bdd> covered(cells, bddfalse), overlap(cells, bddfalse), slides(cells, bddfalse);
  for (size_t v = 0; v < all.size(); v++)
    for (int cell : all[v].cells) {
      overlap[cell] |= covered[cell] & bdd_ithvar(v);
      covered[cell] |= bdd_ithvar(v);
    }
  for (size_t v = 0; v < all.size(); v++)
    for (const auto &clause : all[v].clauses) {
      bdd free = bdd_ithvar(v);
      for (int cell : clause) free &= !covered[cell];
      slides[all[v].cells[0]] |= free;
    }
  bdd packings = bddtrue;
  for (int cell = 0; cell < cells; cell++) packings &= !(overlap[cell] | slides[cell]);
  std::printf("%.0f %d\n", bdd_satcount(packings), bdd_nodecount(packings));
}
