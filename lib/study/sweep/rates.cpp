#include "lib/study/sweep/rates.h"
#include <limits>

namespace steel_sweep {
namespace {

// Snaps a nearly whole number, so that 240 steps of 1/(30·8) s make exactly one second.
double snapped(double value) {
  return std::abs(value - std::round(value)) <= 1e-12 * value ? std::round(value) : value;
}

Cadence cadence_at(double hz, double dt) { return {hz, snapped(1 / (hz * dt))}; }

Cadence at_most_every_step(double hz, double dt) {
  const Cadence cadence = cadence_at(hz, dt);
  return cadence.steps_per_tick > 1 ? cadence : Cadence{snapped(1 / dt), 1};
}

// Extends the cadence over `steps` steps. The last interval may be short.
Cadence lasting(Cadence cadence, int steps) {
  cadence.last_step = steps;
  cadence.ticks = static_cast<int>(std::ceil((steps - 0.5) / cadence.steps_per_tick)) + 1;
  return cadence;
}

}  // namespace

Rates rates_of(const Settings& settings) {
  const double fps = settings.number("fps");
  const double dt = settings.find("dt") != nullptr ? settings.number("dt")
                                                   : 1 / (fps * settings.number("substeps"));
  return {dt, fps, settings.number("control_hz"), settings.number("sample_hz")};
}

// A run that is sampled at its frames lasts whole frames, as Steel's tutorials do.
double steps_in(const Rates& rates, double duration) {
  if (rates.sample_hz != rates.fps) return std::round(duration * snapped(1 / rates.dt));
  const Cadence unit = at_most_every_step(rates.fps, rates.dt);
  return std::round(std::round(duration * unit.hz) * unit.steps_per_tick);
}

Clock make_clock(const Rates& rates, double duration) {
  const auto steps = static_cast<int>(steps_in(rates, duration));
  Clock clock = {rates.dt, steps, lasting(cadence_at(rates.fps, rates.dt), steps),
                 lasting(at_most_every_step(rates.control_hz, rates.dt), steps),
                 lasting(at_most_every_step(rates.sample_hz, rates.dt), steps)};
  // With frames shorter than a step, the last few all show the end.
  if (clock.frames.steps_per_tick < 1)
    clock.frames.ticks =
        std::max(clock.frames.ticks, static_cast<int>(std::lround(duration * rates.fps)) + 1);
  return clock;
}

Cadence endless_cadence(double hz, double dt) {
  Cadence cadence = at_most_every_step(hz, dt);
  cadence.ticks = cadence.last_step = std::numeric_limits<int>::max();
  return cadence;
}

}  // namespace steel_sweep
