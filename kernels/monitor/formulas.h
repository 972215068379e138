// The formulas that both the monitor and the judge use. A Number is a double, or any width's Real.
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

// Both give a NaN in `a` back.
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

// `move` goes from where a joint began to its goal, and `past` from there to where it is.
template <class Number>
SHARED_INLINE Number overshoot(Number move, Number past, bool is_share) {
  const auto zero = constant<Number>(0);
  const Number amount =
      choose(move == zero, magnitude(past), positive_part(choose(move > zero, past, -past)));
  return is_share ? amount / magnitude(move) : amount;
}

// Above zero while the joint is outside the band. A negative band stands for 2% of the move.
template <class Number>
SHARED_INLINE Number unsettled(Number move, Number past, Number band) {
  return positive_part(magnitude(past) - choose(band < constant<Number>(0),
                                                constant<Number>(0.02) * magnitude(move), band));
}

template <class Number>
SHARED_INLINE Number limit_excess(Number lower, Number upper, Number position) {
  return positive_part(greater(lower - position, position - upper));
}

// An impact is a fall that is checked: the body was gaining speed downward, and has lost some.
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
  // A soft contact takes many short steps to check a fall.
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
  Number effort;  // The most that the solver lets it give.
  Number swing;   // See kernels/measure/supplied_energy.h.
};

// ∫ min(ke·x, effort) dx
template <class Number>
SHARED_INLINE Number stored_in_drive(const Drive<Number>& drive, Number error) {
  const auto zero = constant<Number>(0);
  const Number force = lesser(drive.ke * magnitude(error), drive.effort);
  return choose(force == zero, zero,
                force * (magnitude(error) - force / drive.ke * constant<Number>(0.5)));
}

// J, that moving a drive's target can add. The errors are from the joint to the target.
template <class Number>
SHARED_INLINE Number retargeting_work(const Drive<Number>& drive, Number old_error,
                                      Number new_error) {
  return drive.swing *
         positive_part(stored_in_drive(drive, new_error) - stored_in_drive(drive, old_error));
}

// J, that the damper and the applied force can add while the joint moves so far.
// A damper's power kd·(q̇_t - q̇)·q̇ is concave, so the mean speed bounds its mean.
template <class Number>
SHARED_INLINE Number driving_work(const Drive<Number>& drive, Number target_velocity, Number force,
                                  Number moved, Number mean_speed) {
  const Number damper = drive.kd * (target_velocity - mean_speed) * moved;
  return positive_part(force * moved) +
         lesser(positive_part(damper), drive.effort * magnitude(moved));
}

// The errors are the target less the joint's position, and likewise for its speed.
template <class Number>
SHARED_INLINE void raise_peaks(DofPeaksOf<Number>& peaks, const Drive<Number>& drive,
                               Number position, Number speed, Number error, Number speed_error) {
  peaks = {lesser(peaks.lowest, position), greater(peaks.highest, position),
           greater(peaks.speed, magnitude(speed)),
           greater(peaks.effort, magnitude(drive.ke * error + drive.kd * speed_error))};
}

constexpr float kUnlimitedEffort = 3e38F;  // Finite, so that it gives no work over no distance.

}  // namespace steel_sweep::kernels::formulas
