// Where the bodies go in the runs that `deviation` metrics name.
#pragma once

#include <map>

#include "lib/study/run/simulate.h"

namespace steel_sweep {

class ReferenceTracks {
 public:
  // Simulates each reference from every start that a job will have.
  ReferenceTracks(const std::vector<Job>& jobs, const RunContext& context);

  // Returns the reference's poses, laid out as in Recording. The span is empty if the run has no
  // reference, or if the reference was not `ok`.
  std::span<const float> poses_for(const Run& run, int world) const;

 private:
  std::map<std::string, std::vector<float>> poses_;
};

}  // namespace steel_sweep
