// One run of a sweep, planned again with some settings changed.
#pragma once

#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

class Replanner {
 public:
  // All three must outlive this object. `written` holds the references of `deviation` metrics.
  Replanner(const Sweep& sweep, const Plan& written, const Catalog& catalog)
      : sweep_(&sweep), written_(&written), catalog_(&catalog) {}

  // Returns the run with further settings, each as KEY=VALUE. Under another `solver` it
  // keeps only the options that carry over. Returns nothing for a reference, or if the solver
  // rejects the settings. Throws InputError.
  std::optional<Run> changed(const Run& run, const Names& settings) const;

 private:
  const Sweep* sweep_;
  const Plan* written_;
  const Catalog* catalog_;
};

}  // namespace steel_sweep
