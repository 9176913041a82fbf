// The placements of dominoes or L-trominoes in a rectangle, for the two peers'
// drivers. Cells are numbered in reading order.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

struct Placement {
  std::vector<int> cells;
  // For each direction in which no wall stops it, the cells in its way.
  std::vector<std::vector<int>> clauses;
};

// Reads the arguments PIECE ROWS COLS. The order is that of Tsume's BDD.
inline std::vector<Placement> placements(int argc, char **argv) {
  if (argc != 4) {
    std::fprintf(stderr, "usage: %s domino|L3 ROWS COLS\n", argv[0]);
    std::exit(2);
  }
  typedef std::vector<std::pair<int, int>> Shape; // relative to its first cell
  std::vector<Shape> shapes = {{{0, 0}, {0, 1}}, {{0, 0}, {1, 0}}};
  if (std::string(argv[1]) == "L3")
    shapes = {{{0, 0}, {0, 1}, {1, 0}}, {{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, -1}, {1, 0}}, {{0, 0}, {1, 0}, {1, 1}}};
  const int rows = std::atoi(argv[2]), cols = std::atoi(argv[3]);
  auto inside = [&](int r, int c) { return r >= 0 && r < rows && c >= 0 && c < cols; };

  std::vector<Placement> all;
  for (int cell = 0; cell < rows * cols; cell++)
    for (const Shape &shape : shapes) {
      const int row = cell / cols, col = cell % cols;
      Placement p;
      for (auto [r, c] : shape)
        if (inside(row + r, col + c)) p.cells.push_back(cell + r * cols + c);
      if (p.cells.size() < shape.size()) continue;
      for (auto [dr, dc] : Shape{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
        std::vector<int> clause;
        bool wall = false;
        for (auto [r, c] : shape) {
          const int next = cell + (r + dr) * cols + c + dc;
          wall |= !inside(row + r + dr, col + c + dc);
          if (!std::count(p.cells.begin(), p.cells.end(), next)) clause.push_back(next);
        }
        if (!wall) p.clauses.push_back(clause);
      }
      all.push_back(p);
    }
  return all;
}
