// A run's settings as the kernels' StepOptions and Parameters.
#pragma once

#include <optional>

#include "kernels/interface.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// The shared stages are steered by the options of `steel`. Where a run's solver has none of that
// name, they take the default, and no limit on rows.
class StageSettings {
 public:
  explicit StageSettings(const Run& run) : own_(&run.settings) {}

  double number(std::string_view name) const { return holder_of(name).number(name); }
  int count(std::string_view name) const { return static_cast<int>(holder_of(name).integer(name)); }
  bool flag(std::string_view name) const { return holder_of(name).flag(name); }
  const std::string& text(std::string_view name) const { return holder_of(name).text(name); }

 private:
  const Settings& holder_of(std::string_view name) const;

  const Settings* own_;
};

// What a run gives every shape in place of its own spin friction.
struct SpinOverrides {
  explicit SpinOverrides(const Run& run);

  bool resists_twist(const Material& own) const {
    return torsional ? *torsional > 0 : own.resists_twist();
  }
  bool resists_roll(const Material& own) const {
    return rolling ? *rolling > 0 : own.resists_roll();
  }

  std::optional<double> torsional, rolling;  // m
};

// Whether the run reports how many rows or contacts it has.
bool counts_rows(const Run& run);

kernels::StepOptions step_options_of(const Run& run);
kernels::ParametersOf<float> parameters_of(const Run& run);

// Equal for equal options.
std::string key_of(const kernels::StepOptions& options);

}  // namespace steel_sweep
