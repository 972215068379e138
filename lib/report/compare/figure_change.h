// Whether one metric of one run has moved too far.
#pragma once

#include "lib/report/compare/compare.h"
#include "lib/report/run_record.h"

namespace steel_sweep {

struct FigureRule {
  double absolute, relative;
  // With so many jittered starts, the spread of the old figure is noise. 1 allows for none.
  double starts;
  bool worse_only;
  Limit limit;  // The old run's. It may have no bounds.
};

// The command line comes before the old sweep's own tolerances, and those before the defaults.
FigureRule rule_for(const std::string& metric, const RunRecord& old, const Tolerances& given,
                    const MetricTolerances& stored);

// Compares the mean, the least and the greatest. Returns the first that fails, or else the first
// that is worth showing.
std::optional<Change> figure_change(const FigureRecord& before, const FigureRecord& after,
                                    const FigureRule& rule);

std::string figure_text(double value);
std::string as_share(double before, double after);

}  // namespace steel_sweep
