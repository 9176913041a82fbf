// Runs chains with puyoai's AVX2 engine. It reads a repeat count and then a field
// a line, top row first, and prints the sum of the chains and the seconds.
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "core/bit_field.h"
#include "core/rensa_tracker.h"

int main() {
  int repeats;
  std::cin >> repeats;
  std::vector<BitField> fields;
  for (std::string line; std::cin >> line;) fields.emplace_back(line);

  long steps = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; i++) {
    for (const BitField &original : fields) {
      BitField field(original);
      RensaNonTracker tracker;
      steps += field.simulateFastAVX2(&tracker);
      asm volatile("" : : "r"(&field) : "memory");  // the final field is a result too
    }
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::cout << steps << ' ' << seconds.count() << '\n';
}
