#include "lib/study/fit/unknowns.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lib/io/scene/read_scene.h"
#include "lib/io/scene/scene_numbers.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {
namespace {

struct Number {
  std::string key;
  std::optional<double> value;
  Interval range = kAnyNumber;
  bool is_whole = false;
};

Number number_of_setting(const Node& entry, const Run& run) {
  const Option* option = find_option(run.solver->options, entry.key);
  if (option == nullptr &&
      contains({"dt", "substeps", "collide_every", "angular_damping", "linear_damping"}, entry.key))
    option = find_option(run_options(), entry.key);
  const Value* value = run.settings.find(entry.key);
  const std::optional<double> own = value != nullptr && is_numeric(*value)
                                        ? std::optional(run.settings.number(entry.key))
                                        : std::nullopt;
  if (option == nullptr && entry.key.starts_with("params.") && own) return {entry.key, own};
  using enum Option::Type;
  if (option == nullptr ||
      (option->type != kNumber && option->type != kNumberOrNone && option->type != kInteger)) {
    Names known = scene_setting_names(*run.compiled->document);
    for (const Option& other : run.solver->options) known.push_back(other.name);
    throw InputError(entry.key_place,
                     fmt::format("`{}` is no number of the scene or the solver", entry.key),
                     suggest(entry.key, known));
  }
  return {entry.key, own, option->range, option->type == kInteger};
}

std::vector<Number> numbers_of(const Node& entry, const Run& run) {
  if (entry.key.find('.') == std::string::npos || entry.key.starts_with("params."))
    return {number_of_setting(entry, run)};
  std::vector<Number> numbers;
  Scene scene = run.model().scene;
  if (is_actuator_key(entry.key))  // Those that are plain drives have been folded into the joints.
    scene = read_scene(*run.compiled->document, {}, run.solver->angular_damping);
  for_each_number(scene, entry.key, entry.key_place, [&](const SceneNumber& number) {
    if (number.component >= 0 || number.signal != nullptr)
      throw InputError(entry.key_place, fmt::format("`{}` is not one constant number", entry.key),
                       "write it with a param in the scene, and fit `params.NAME`");
    const bool is_plain =
        !number.values.empty() && std::ranges::all_of(number.values, [&](const double* value) {
          return *value == *number.values[0];
        });
    numbers.push_back(
        {number.name, is_plain ? std::optional(*number.values[0]) : std::nullopt, number.range});
  });
  return numbers;
}

}  // namespace

std::vector<Unknown> read_unknowns(const Node& block, const Run& run) {
  expect_map(block, "settings, each with its `min` and `max`");
  std::vector<Unknown> unknowns;
  std::map<std::string, std::string> owners;  // The key under which each number is fitted.
  for (const Node& entry : block.items) {
    expect_keys(entry, {"min", "max", "scale", "each"}, "a number to fit");
    std::vector<Number> numbers = numbers_of(entry, run);
    for (const Number& number : numbers) {
      if (const auto [owner, is_new] = owners.emplace(number.key, entry.key); !is_new)
        throw InputError(
            entry.key_place,
            fmt::format("`{}` is fitted under `{}` already", number.key, owner->second),
            "keep one");
    }
    if (const Node* each = entry.find("each"); each == nullptr || !read_boolean(*each)) {
      const auto differs = [&](const Number& number) { return number.value != numbers[0].value; };
      if (std::ranges::any_of(numbers, differs)) numbers[0].value.reset();
      numbers.resize(1);
      numbers[0].key = entry.key;
    }
    for (const Number& number : numbers)
      unknowns.push_back(
          {read_bounds(entry, run.model().scene.params, number.range, number.is_whole), number.key,
           number.value});
  }
  if (unknowns.empty())
    throw InputError(block.key_place, "`fit` is empty",
                     "list the numbers to find, with their bounds");
  return unknowns;
}

}  // namespace steel_sweep
