#include "lib/io/scene/read_softness.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

void read_solref(const Node& entry, const Scope& scope, SoftParameters& softness) {
  const std::vector<double> numbers =
      read_numbers(entry, 2, "[time constant, damping ratio]", scope, {-1e12, 1e12});
  if ((numbers[0] > 0) != (numbers[1] > 0))
    throw InputError(entry.place, fmt::format("only one number of `{}` is positive", entry.key),
                     "write [time constant, damping ratio], or [-stiffness, -damping]");
  softness.time_constant = numbers[0];
  softness.damping_ratio = numbers[1];
}

// MuJoCo holds the impedances and the midpoint to this range, and the power to 1 or more.
void read_solimp(const Node& entry, const Scope& scope, SoftParameters& softness) {
  const auto within = [](double number) { return std::clamp(number, 1e-4, 0.9999); };
  std::vector<double> numbers =
      read_numbers(entry, entry.items.size() == 3 ? 3 : 5, "[d_min, d_max, width, midpoint, power]",
                   scope, {0, 1e6});
  numbers.insert(numbers.end(), {SoftParameters().midpoint, SoftParameters().power});
  if (numbers[4] >= 16)
    throw InputError(entry.place, fmt::format("the power of `{}` is {}", entry.key, numbers[4]),
                     "use one below 16");
  softness.d_min = within(numbers[0]);
  softness.d_max = within(numbers[1]);
  softness.width = numbers[2];
  softness.midpoint = within(numbers[3]);
  softness.power = std::max(numbers[4], 1.0);
}

}  // namespace

const Names& bound_softness_keys() {
  static const Names keys = {"solreflimit", "solimplimit", "solreffriction", "solimpfriction"};
  return keys;
}

void read_softness(const Node& entry, const Scope& scope, SoftParameters& softness,
                   const std::string& suffix) {
  if (entry.key == "solref" + suffix) read_solref(entry, scope, softness);
  if (entry.key == "solimp" + suffix) read_solimp(entry, scope, softness);
}

void read_softness(const Node& entry, const Scope& scope, BoundSoftness& softness) {
  read_softness(entry, scope, softness.of_limits, "limit");
  read_softness(entry, scope, softness.of_friction, "friction");
}

}  // namespace steel_sweep
