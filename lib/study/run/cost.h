// Times every run at each world count, by the method of Steel's tutorials: warm up, then
// interleaved rounds, then the median and the spread.
#pragma once

#include "lib/study/run/simulate.h"

namespace steel_sweep {

std::vector<CostRow> measure_cost(const std::vector<Run>& runs, const CostRequest& request,
                                  const RunContext& context);

// A run's first few worlds after the warm-up time, from which any number of worlds can be started.
// Warming up a thousand worlds for as long would take far more time than timing them.
class SettledRun {
 public:
  SettledRun(const Run& run, const Engine& engine);

  // Repeats the warmed-up worlds to make `worlds` starts. Each copy is stepped in full.
  std::vector<WorldStart> starts(int worlds) const;

  bool dropped_rows() const { return dropped_rows_; }

  // Returns why an external engine gave no worlds to start from, or an empty string.
  const std::string& failure() const { return failure_; }

 private:
  std::vector<WorldStart> worlds_;
  bool dropped_rows_ = false;
  std::string failure_;
};

}  // namespace steel_sweep
