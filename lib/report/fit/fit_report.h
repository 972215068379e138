// What a fit prints and writes.
#pragma once

#include "lib/io/files/output_folder.h"
#include "lib/report/tables/table.h"
#include "lib/study/fit/fit.h"

namespace steel_sweep {

std::vector<Table> fit_tables(const FitTask& task, const Fit& fit);
std::string fit_json(const FitTask& task, const Fit& fit);

// A page with the tables, and each channel's log, fit and residuals.
std::string fit_page(const FitTask& task, const Fit& fit);

// The values that the logs identify, as elements of the scene's URDF or MJCF. Empty for any other
// scene.
Names values_for_model_file(const FitTask& task, const Fit& fit);

void claim_for_fit(const OutputFolder& folder);
void write_fit(OutputFolder& folder, const FitTask& task, const Fit& fit);

}  // namespace steel_sweep
