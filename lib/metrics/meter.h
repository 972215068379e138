// Turns one world's frames into its figures.
#pragma once

#include <vector>

#include "lib/metrics/metric.h"

namespace steel_sweep {

// Inclusive, in frame times.
struct Window {
  double from, to;  // s

  bool holds(double time) const;
};

Window window_of(const Metric& metric, double duration);

class Meter {
 public:
  Meter(const Model& model, const Metrics& metrics, double duration,
        const Timeline* controls = nullptr);

  // Takes the frames in order, the start first. `time` is the frame's on the frame clock, which
  // differs from Frame::time when the step does not divide a frame. Returns each metric's sample.
  const std::vector<double>& observe(const Frame& frame, double time,
                                     std::span<const float> reference = {});

  // Whether the metric's figure can no longer come within these bounds.
  bool is_past(std::size_t metric, std::optional<double> min, std::optional<double> max) const;

  // One for each metric, in its unit, or kMissing.
  std::vector<double> figures() const;

 private:
  // Follows one body through its impacts.
  struct Flight {
    double vertical_speed = 0;  // m/s
    bool falling = false;
    long long impacts = 0;
    double apex = kMissing;
    bool has_risen = false;
    bool past_apex = false;

    void observe(double speed, double height, long long wanted_impact);
  };

  struct Reduction {
    Window window = {0, 0};
    Frame window_start;
    bool begun = false;
    double value = kMissing;
    long long count = 0;
    double start_time = 0;  // s, of the window's first frame
    std::vector<Flight> flights;
  };

  double sample(const Metric& metric, Reduction& reduction, const Frame& frame, double time);
  static void reduce(const Metric& metric, Reduction& reduction, double sample, double time);

  const Model* model_;
  const Metrics* metrics_;
  std::shared_ptr<const Timeline> own_controls_;  // Those of the start, if none were given.
  const Timeline* controls_;
  Frame start_;
  std::span<const float> reference_;

  Scope variables_;
  bool has_expression_ = false;
  std::vector<Reduction> reductions_;
  std::vector<double> samples_;
};

}  // namespace steel_sweep
