// Splits stepping into chunks that are long enough for their overhead to be negligible, and short
// enough for progress reports, Ctrl-C and a desktop GPU's watchdog.
#pragma once

#include <algorithm>

namespace steel_sweep {

class StepChunker {
 public:
  int step() const { return step_; }

  // Takes one chunk towards `last_step`, by advance_to(step), which returns the seconds that it
  // took. Returns the number of steps.
  template <class Advance>
  int advance_chunk(int last_step, Advance advance_to) {
    constexpr double kShort = 0.05;  // s
    constexpr double kLong = 0.25;   // s
    const int steps = std::clamp(last_step - step_, 0, length_);
    const double seconds = advance_to(step_ + steps);
    step_ += steps;
    if (steps == length_ && seconds < kShort) length_ *= 2;
    if (seconds > kLong) length_ = std::max(steps / 2, 1);
    return steps;
  }

 private:
  int step_ = 0;
  int length_ = 1;
};

}  // namespace steel_sweep
