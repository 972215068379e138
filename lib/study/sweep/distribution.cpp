#include "lib/study/sweep/distribution.h"

#include <fmt/core.h>

#include "kernels/precise/list.h"
#include "lib/io/files/digest.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {
namespace {

// Returns a number in (0, 1). With a hash in place of a generator, no draw depends on another.
double uniform_from(const std::string& identity) {
  return (static_cast<double>(std::stoull(sha256_hex(identity).substr(0, 13), nullptr, 16)) + 0.5) *
         0x1p-52;
}

// Box and Muller's z = √(-2 ln u)·cos(2πv), drawn again while it is beyond the ends.
double normal_from(std::string identity) {
  for (;; identity += "+") {
    const double z = std::sqrt(-2 * portable::log(uniform_from(identity + "u"))) *
                     portable::cos(2 * portable::kPi * uniform_from(identity + "v"));
    if (std::abs(z) <= Distribution::kWidest) return z;
  }
}

void check_numbers_of(const Distribution& distribution, const SourceLocation& place) {
  using enum Distribution::Kind;
  for (std::size_t component = 0; component < 3; ++component) {
    const double first = distribution.numbers[0][component];
    const double second = distribution.numbers[1][component];
    if (distribution.kind == kNormal && second < 0)
      throw InputError(place, "a standard deviation cannot be negative",
                       "write [mean, standard deviation]");
    if (distribution.kind != kNormal && first > second)
      throw InputError(place, fmt::format("the bounds are reversed: {} is above {}", first, second),
                       "write [low, high]");
    if (distribution.kind == kLogUniform && first <= 0)
      throw InputError(place, "`log_uniform` needs bounds above 0",
                       "raise the lower one, or use `uniform`");
  }
}

}  // namespace

double Distribution::draw(const std::string& identity, std::size_t component) const {
  const double first = numbers[0].at(component);
  const double second = numbers[1].at(component);
  if (kind == Kind::kNormal) return first + second * normal_from(identity);
  const double share = uniform_from(identity);
  return std::clamp(kind == Kind::kLogUniform ? first * portable::pow(second / first, share)
                                              : first + share * (second - first),
                    first, second);
}

double Distribution::end(bool is_upper, std::size_t component) const {
  if (kind != Kind::kNormal) return numbers.at(is_upper ? 1 : 0).at(component);
  return numbers[0].at(component) + (is_upper ? kWidest : -kWidest) * numbers[1].at(component);
}

const Names& distribution_names() {
  static const Names names = {"uniform", "scale", "add", "normal", "log_uniform"};
  return names;
}

Distribution read_distribution(const Node& entry, const Scope& params) {
  const Names& names = distribution_names();
  expect_map(entry, "a distribution, such as {uniform: [0.5, 1]}");
  expect_keys(entry, concatenate(names, {"each"}), "a distribution");
  const Node* each = entry.find("each");
  if (entry.items.size() != (each != nullptr ? 2U : 1U))
    throw InputError(entry.place, fmt::format("`{}` needs one distribution", entry.key),
                     "choose from: " + join(names, ", "));
  const Node& given = entry.items[each == entry.items.data() ? 1 : 0];
  Distribution distribution = {
      entry.key, entry.key_place,
      static_cast<Distribution::Kind>(std::ranges::find(names, given.key) - names.begin())};
  distribution.is_shared = each != nullptr && !read_boolean(*each);
  if (!given.is_list() || given.items.size() != 2)
    throw InputError(
        given.place, fmt::format("`{}` takes a list of two", given.key),
        given.key == "normal" ? "write [mean, standard deviation]" : "write [low, high]");
  for (std::size_t index = 0; index < 2; ++index) {
    const Node& item = given.items[index];
    distribution.is_by_component = distribution.is_by_component || item.is_list();
    if (item.is_list()) {
      distribution.numbers.at(index) = read_vector(item, params).components();
    } else {
      distribution.numbers.at(index).fill(read_number(item, params));
    }
  }
  check_numbers_of(distribution, given.place);
  return distribution;
}

}  // namespace steel_sweep
