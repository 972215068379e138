// JUnit XML, which most CI services can show.
#pragma once

#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct TestCase {
  std::string name;
  std::string failure = {};  // Empty if it passed.
  bool is_excused = false;   // The gate allows this failure, so it counts as skipped.
};

std::string junit_xml(const std::string& suite, const std::vector<TestCase>& cases);

// Returns a report with one test case for each run.
std::string junit_xml(const Plan& plan, const Results& results);

}  // namespace steel_sweep
