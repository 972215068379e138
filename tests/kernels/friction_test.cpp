// The sliding-friction solve against a search of the whole friction circle.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "kernels/constraints/friction_rows.h"

namespace steel_sweep::kernels::lanes1 {
namespace {

double wide(float value) { return static_cast<double>(value); }

// The sliding impulse is the point of the circle nearest to the sticking impulse, in the K-norm.
double best_angle(const FrictionRows& rows, const Vec2& sticking, double radius) {
  const auto distance = [&](double angle) {
    const double x = radius * std::cos(angle);
    const double y = radius * std::sin(angle);
    const double pull_x = wide(rows.k00) * wide(sticking.x) + wide(rows.k01) * wide(sticking.y);
    const double pull_y = wide(rows.k01) * wide(sticking.x) + wide(rows.k11) * wide(sticking.y);
    return wide(rows.k00) * x * x + 2 * wide(rows.k01) * x * y + wide(rows.k11) * y * y -
           2 * (pull_x * x + pull_y * y);
  };
  double best = 0;
  for (int zoom = 0; zoom < 4; ++zoom) {
    const double span = std::numbers::pi / std::pow(50, zoom);
    const double centre = best;
    for (int i = -100; i <= 100; ++i) {
      if (distance(centre + span * i / 100) < distance(best)) best = centre + span * i / 100;
    }
  }
  return best;
}

TEST(SlidingFriction, FindsTheNearestPointOfTheFrictionCircle) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 generator(seed);
    const auto between = [&](float low, float high) {
      return std::uniform_real_distribution(low, high)(generator);
    };
    FrictionRows rows = {};
    rows.k00 = between(0.01F, 0.99F);
    rows.k11 = 1 - rows.k00;
    rows.k01 = between(-0.95F, 0.95F) * std::sqrt(rows.k00 * rows.k11);
    rows.inverse_determinant = 1 / (rows.k00 * rows.k11 - square(rows.k01));
    const Vec2 sticking = Vec2{between(-1, 1), between(-1, 1)} * std::pow(10.0F, between(-8, 6));
    const float radius =
        std::sqrt(length_squared(sticking)) * std::pow(10.0F, between(-9, -0.001F));

    const Vec2 found = sliding_impulse(rows, sticking, radius, true);
    const double angle = best_angle(rows, sticking, wide(radius));
    ASSERT_NEAR(wide(found.x / radius), std::cos(angle), 2e-3) << "seed " << seed;
    ASSERT_NEAR(wide(found.y / radius), std::sin(angle), 2e-3) << "seed " << seed;
  }
}

}  // namespace
}  // namespace steel_sweep::kernels::lanes1
