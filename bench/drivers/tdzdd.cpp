// Anti-slide packings as a specification for TdZdd: a variable for each
// placement, and a state of the covered cells near the frontier and the pending
// clauses. It builds the ZDD and prints its count.
#include <cstdint>
#include <iostream>

#include <tdzdd/DdSpec.hpp>
#include <tdzdd/DdStructure.hpp>

#include "placements.h"

// Word 0 and 1 of a state are the covered cells, from one row back. The rest are
// the clauses, descending, as sets of cells from the current one on.
class AntiSlide : public tdzdd::PodArrayDdSpec<AntiSlide, uint32_t, 2> {
  std::vector<Placement> all;
  int cols, slots;

public:
  AntiSlide(std::vector<Placement> all, int cols) : all(all), cols(cols), slots(2 * cols) { setArraySize(2 + slots); }

  int getRoot(uint32_t *state) const {
    std::fill(state, state + 2 + slots, 0);
    return all.size();
  }

  int getChild(uint32_t *state, int level, int take) const {
    const Placement &p = all[all.size() - level];
    const int here = p.cells[0];
    auto bits = [&](const std::vector<int> &cells) {
      uint64_t set = 0;
      for (int cell : cells) set |= uint64_t(1) << (cols + cell - here);
      return set;
    };
    uint64_t covered = state[0] | uint64_t(state[1]) << 32;
    uint32_t *clauses = state + 2, *end = std::find(clauses, clauses + slots, 0u);
    if (take) {
      const uint64_t own = bits(p.cells);
      if (covered & own) return 0;
      covered |= own;
      end = std::remove_if(clauses, end, [&](uint32_t clause) { return clause & own >> cols; });
      for (const auto &cells : p.clauses)
        if (const uint64_t clause = bits(cells); !(clause & covered)) {
          if (!(clause >> cols)) return 0;
          if (end == clauses + slots) std::abort();
          *end++ = clause >> cols;
        }
    }
    if (level == 1) return end == clauses ? -1 : 0;
    const int passed = all[all.size() - level + 1].cells[0] - here;
    for (uint32_t *clause = clauses; clause != end; clause++)
      if (!(*clause >>= passed)) return 0;
    if (take || passed) {
      std::sort(clauses, end, std::greater<uint32_t>());
      std::fill(std::unique(clauses, end), clauses + slots, 0);
    }
    covered >>= passed;
    state[0] = covered;
    state[1] = covered >> 32;
    return level - 1;
  }
};

int main(int argc, char **argv) {
  const std::vector<Placement> all = placements(argc, argv);
  tdzdd::DdStructure<2> zdd(AntiSlide(all, std::atoi(argv[3])));
  std::cout << zdd.zddCardinality() << "\n";
}
