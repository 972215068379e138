// How well predictions match the logs, and what a poor match says of a fit.
#pragma once

#include "lib/study/fit/fit.h"
#include "lib/study/fit/windows.h"

namespace steel_sweep {

double channel_rms(const Log& log, std::size_t column, const Predictions& predictions);

// Over the positions, or over the speeds if no position is measured.
double overall_rms(const FitTask& task, const std::vector<Predictions>& predictions,
                   bool of_held_out);

void add_faults_and_doubts(const FitTask& task, const std::vector<Window>& windows, Fit& fit);

}  // namespace steel_sweep
