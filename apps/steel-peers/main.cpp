// steel-peers: our solvers beside other engines, in interleaved rounds on one thread. scripts/bench
// builds and runs it.
#include <fmt/core.h>

#include "apps/steel-peers/contests.h"
#include "lib/base/error.h"

int main(int count, char** arguments) try {
  const steel_sweep::Names words(arguments + 1, arguments + count);
  if (words.size() == 2 && words[0] == "accuracy") {
    steel_sweep::compare_at_equal_accuracy(words[1]);
  } else if (words.size() >= 3 && words[0] == "steps") {
    steel_sweep::compare_steps(words[1], {words.begin() + 3, words.end()}, std::stoi(words[2]));
  } else {
    throw steel_sweep::InputError({}, "that is not how to call it",
                                  "give `accuracy SWEEP`, or `steps SWEEP LANES [SOLVER...]`");
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
