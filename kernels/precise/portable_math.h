// Elementary functions that give the same bits on every machine.
//
// The C library's results vary in the last place with its version and the processor's features, and
// a chaotic scene turns one such bit of a start pose into a different result. These functions use
// only correctly rounded operations, and are good to a few units in the last place.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/shared.h"

namespace steel_sweep {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A missing value, such as a metric that could not be measured.
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

}  // namespace steel_sweep

namespace steel_sweep::portable {

constexpr double kPi = 3.141592653589793;

// π/2 and ln 2, split so that the leading parts times a whole number below 2^20 are exact.
constexpr double kHalfPiHigh = 0x1.921fb544p+0;
constexpr double kHalfPiMiddle = 0x1.0b4611a6p-34;
constexpr double kHalfPiLow = 0x1.3198a2e037073p-69;
constexpr double kLogTwoHigh = 0x1.62e42feep-1;
constexpr double kLogTwoLow = 0x1.a39ef35793c76p-33;

// sin(angle + quarter_turns·π/2), from the Taylor series on [-π/4, π/4].
SHARED_APART double shifted_sine(double angle, int quarter_turns) {
  if (!(std::abs(angle) <= 1e6)) return kMissing;
  const double quadrants = std::round(angle / (kPi / 2));
  const double x =
      angle - quadrants * kHalfPiHigh - quadrants * kHalfPiMiddle - quadrants * kHalfPiLow;
  const unsigned quadrant = static_cast<unsigned>(static_cast<int>(quadrants) + quarter_turns) % 4;
  const bool is_sine = quadrant % 2 == 0;
  double sum = 1;
  for (int power = is_sine ? 19 : 18; power > 1; power -= 2) {
    sum = 1 - sum * x * x / (power * (power - 1));
  }
  if (is_sine) sum *= x;
  return quadrant < 2 ? sum : -sum;
}

// x + s·x³/3 + x⁵/5 + s·x⁷/7 + ..., for |x| ≤ 0.42: atanh with s = 1, atan with s = -1.
SHARED double odd_series(double x, double sign) {
  double sum = 0;
  for (int power = 45; power > 1; power -= 2) sum = sign * x * x * (1.0 / power + sum);
  return x + x * sum;
}

SHARED double whole_power(double base, unsigned exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result *= base;
    base *= base;
  }
  return result;
}

// sin, cos and tan return NaN beyond a million radians.
SHARED double sin(double angle) { return shifted_sine(angle, 0); }
SHARED double cos(double angle) { return shifted_sine(angle, 1); }
SHARED double tan(double angle) { return sin(angle) / cos(angle); }

SHARED_APART double atan(double value) {
  const double size = std::abs(value);
  if (size <= 0.4143) return odd_series(value, -1);
  const double angle = size <= 2.4143 ? kPi / 4 + odd_series((size - 1) / (size + 1), -1)
                                      : kPi / 2 - odd_series(1 / size, -1);
  return std::copysign(angle, value);
}

SHARED double atan2(double y, double x) {
  if (x == 0 && y == 0) return 0;
  if (x == 0 && !std::isnan(y)) return std::copysign(kPi / 2, y);
  return x > 0 ? atan(y / x) : atan(y / x) + std::copysign(kPi, y);
}

SHARED double asin(double value) { return atan2(value, std::sqrt((1 - value) * (1 + value))); }
SHARED double acos(double value) { return atan2(std::sqrt((1 - value) * (1 + value)), value); }

SHARED_APART double exp(double value) {
  if (std::isnan(value)) return value;
  if (std::abs(value) > 800) return value > 0 ? kInfinity : 0;
  const double doublings = std::round(value / kLogTwoHigh);
  const double x = value - doublings * kLogTwoHigh - doublings * kLogTwoLow;
  double sum = 1;
  for (int power = 16; power > 0; --power) sum = 1 + sum * x / power;
  return std::ldexp(sum, static_cast<int>(doublings));
}

SHARED_APART double log(double value) {
  if (value == 0) return -kInfinity;
  if (!(value > 0)) return kMissing;
  if (std::isinf(value)) return value;
  int doublings = 0;
  double fraction = std::frexp(value, &doublings);
  if (fraction < 0.7071) {
    fraction *= 2;
    --doublings;
  }
  const double rest = 2 * odd_series((fraction - 1) / (fraction + 1), 1);
  return doublings * kLogTwoHigh + (rest + doublings * kLogTwoLow);
}

SHARED double pow(double base, double exponent) {
  if (exponent == std::round(exponent) && std::abs(exponent) <= 1e9) {
    const double power = whole_power(base, static_cast<unsigned>(std::abs(exponent)));
    return exponent < 0 ? 1 / power : power;
  }
  return exponent == 0.5 ? std::sqrt(base) : exp(exponent * log(base));
}

}  // namespace steel_sweep::portable
