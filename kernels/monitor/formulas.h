// The formulas that the in-step monitor and kernels/measure share. A Number is a double, or a Real
// of any width.
#pragma once

#include <type_traits>

#include "kernels/monitor/interface.h"
#include "kernels/shared.h"

namespace steel_sweep::kernels::formulas {

template <class Condition, class Number>
SHARED_INLINE Number choose(Condition condition, Number yes, Number no) {
  if constexpr (std::is_same_v<Condition, bool>) {
    return condition ? yes : no;
  } else {
    return select(condition, yes, no);
  }
}

template <class Number>
SHARED_INLINE Number constant(double value) {
  if constexpr (std::is_same_v<Number, double>) {
    return value;
  } else {
    return static_cast<float>(value);
  }
}

// lesser() and greater() both return `a` if it is NaN.
template <class Number>
SHARED_INLINE Number lesser(Number a, Number b) {
  return choose(b < a, b, a);
}
template <class Number>
SHARED_INLINE Number greater(Number a, Number b) {
  return choose(b > a, b, a);
}

template <class Number>
SHARED_INLINE Number magnitude(Number a) {
  return greater(a, -a);
}
template <class Number>
SHARED_INLINE Number positive_part(Number a) {
  return greater(a, constant<Number>(0));
}

// `move` is the joint's goal minus its start, and `past` is its position minus the goal.
template <class Number>
SHARED_INLINE Number overshoot(Number move, Number past, bool is_share) {
  const auto zero = constant<Number>(0);
  const Number amount =
      choose(move == zero, magnitude(past), positive_part(choose(move > zero, past, -past)));
  return is_share ? amount / magnitude(move) : amount;
}

// The result is above zero while the joint is outside the band. A negative band means 2% of the
// move.
template <class Number>
SHARED_INLINE Number unsettled(Number move, Number past, Number band) {
  return positive_part(magnitude(past) - choose(band < constant<Number>(0),
                                                constant<Number>(0.02) * magnitude(move), band));
}

template <class Number>
SHARED_INLINE Number limit_excess(Number lower, Number upper, Number position) {
  return positive_part(greater(lower - position, position - upper));
}

// Counts impacts and tracks the apex after the wanted one. An impact is when a body that was
// gaining speed downward loses some.
template <class Number>
SHARED_INLINE void follow_bounce(BounceOf<Number>& bounce, Number speed, Number height,
                                 Number wanted_impact) {
  const auto noticeable = constant<Number>(0.02);  // m/s
  const auto yes = constant<Number>(1);
  const auto no = constant<Number>(0);
  const auto was_falling = bounce.falling > no;
  const auto lands = was_falling && speed > bounce.vertical_speed + constant<Number>(0.01);
  const auto falls =
      !lands && (was_falling || (speed < -noticeable && speed < bounce.vertical_speed));
  bounce.impacts = bounce.impacts + choose(lands, yes, no);
  bounce.falling = choose(falls, yes, no);
  // A soft contact stops a fall over many short steps, so compare with the fastest downward speed.
  bounce.vertical_speed = choose(falls, lesser(speed, bounce.vertical_speed), speed);
  const auto counts = bounce.impacts == wanted_impact;
  // Until the body has risen it may still be settling into the impact, and that is no apex.
  bounce.apex = choose(counts, choose(bounce.has_risen > no, greater(bounce.apex, height), height),
                       bounce.apex);
  bounce.has_risen = choose(counts && (speed > noticeable || falls), yes, bounce.has_risen);
  bounce.past_apex = choose(counts, choose(speed <= noticeable, yes, no), bounce.past_apex);
}

template <class Number>
struct Drive {
  Number ke, kd;
  Number effort;  // The largest force or torque that the solver lets the drive apply.
  Number swing;   // See kernels/measure/supplied_energy.h.
};

// Returns the energy in J stored in the drive's spring, ∫ min(ke·x, effort) dx.
template <class Number>
SHARED_INLINE Number stored_in_drive(const Drive<Number>& drive, Number error) {
  const auto zero = constant<Number>(0);
  const Number force = lesser(drive.ke * magnitude(error), drive.effort);
  return choose(force == zero, zero,
                force * (magnitude(error) - force / drive.ke * constant<Number>(0.5)));
}

// Returns the energy in J that moving a drive's target can add. An error is target minus position.
template <class Number>
SHARED_INLINE Number retargeting_work(const Drive<Number>& drive, Number old_error,
                                      Number new_error) {
  return drive.swing *
         positive_part(stored_in_drive(drive, new_error) - stored_in_drive(drive, old_error));
}

// Returns the energy in J that the damper and the applied force can add while the joint moves by
// `moved`. A damper's power kd·(q̇_t - q̇)·q̇ is concave, so the mean speed bounds the mean power.
template <class Number>
SHARED_INLINE Number driving_work(const Drive<Number>& drive, Number target_velocity, Number force,
                                  Number moved, Number mean_speed) {
  const Number damper = drive.kd * (target_velocity - mean_speed) * moved;
  return positive_part(force * moved) +
         lesser(positive_part(damper), drive.effort * magnitude(moved));
}

// `error` is the target minus the position, and `speed_error` the target velocity minus the speed.
template <class Number>
SHARED_INLINE void raise_peaks(DofPeaksOf<Number>& peaks, const Drive<Number>& drive,
                               Number position, Number speed, Number error, Number speed_error) {
  peaks = {lesser(peaks.lowest, position), greater(peaks.highest, position),
           greater(peaks.speed, magnitude(speed)),
           greater(peaks.effort, magnitude(drive.ke * error + drive.kd * speed_error))};
}

// f = clamp(ke·error + kd·speed_error, ±effort) + force, from the errors at the step's end.
template <class Number>
SHARED_INLINE EffortOf<Number> effort_of(const Drive<Number>& drive, Number effort_limit,
                                         Number error, Number speed_error, Number force) {
  const Number demand = drive.ke * error + drive.kd * speed_error;
  return {
      greater(lesser(demand, drive.effort), -drive.effort) + force,
      choose(greater(magnitude(demand), magnitude(force)) >= constant<Number>(0.999) * effort_limit,
             constant<Number>(1), constant<Number>(0))};
}

// Returns the energy in J that a steady wrench can add in `time`, at these velocities.
template <class Number, class Wrench, class State>
SHARED_INLINE Number pushing_work(const Wrench& wrench, const State& state, Number time) {
  const auto& f = wrench.force;
  const auto& t = wrench.torque;
  const auto& v = state.velocity;
  const auto& w = state.angular_velocity;
  return positive_part(f.x * v.x + f.y * v.y + f.z * v.z + t.x * w.x + t.y * w.y + t.z * w.z) *
         time;
}

constexpr float kUnlimitedEffort = 3e38F;  // Finite, so that effort times zero distance is zero.

}  // namespace steel_sweep::kernels::formulas
