// An option is declared once. Parsing, messages, `steel-sweep options` and the manual follow.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "lib/base/interval.h"
#include "lib/base/text.h"

namespace steel_sweep {

// The first alternative is `none`.
using Value =
    std::variant<std::monostate, bool, long long, double, std::string, std::vector<double>, Names>;

std::string to_text(const Value& value);

// Whether Settings::number can convert the value.
bool is_numeric(const Value& value);

// Where an external engine takes an option: its solver's constructor, that solver's config, or the
// collision pipeline.
enum class Route { kSolver, kConfig, kCollision };

struct Option {
  // kText is a word or a whole number.
  enum class Type { kNumber, kNumberOrNone, kInteger, kBoolean, kChoice, kText, kNumbers };

  std::string name;
  Type type = Type::kNumber;
  Value default_value;
  std::string unit;
  Interval range;
  Names choices;
  std::string help;
  // The option defaults to `auto`, which the planner resolves from the model. `default_value` is
  // the engine's default.
  bool is_automatic = false;

  // A run's settings list it only if it is given, so that runs without it keep their ids.
  bool is_rare = false;

  // The rest is for external engines.
  bool nullable = false;  // It may be `none`, which leaves the choice to the engine.
  Route route = Route::kSolver;
  std::string maker_name = {};   // `name`, without the prefix that keeps it apart from another.
  std::string enumeration = {};  // The Python class of which a choice is a member.
};

using Options = std::vector<Option>;

Option number_option(std::string name, double default_value, std::string unit, Interval range,
                     std::string help);
Option optional_number_option(std::string name, std::string unit, Interval range, std::string help);
Option integer_option(std::string name, long long default_value, Interval range, std::string help);
Option boolean_option(std::string name, bool default_value, std::string help);
// The first choice is the default.
Option choice_option(std::string name, Names choices, std::string help);

constexpr const char* kAutomatic = "auto";

inline Option automatic(Option option) {
  option.is_automatic = true;
  return option;
}

inline Option rare(Option option) {
  option.is_rare = true;
  return option;
}

// What a run has if it does not set the option.
inline Value default_of(const Option& option) {
  return option.is_automatic ? Value(kAutomatic) : option.default_value;
}

const Option* find_option(const Options& options, std::string_view name);
// What an option accepts, in words.
std::string describe_values(const Option& option);

// Resolved values, in the order in which they were set.
class Settings {
 public:
  using Entry = std::pair<std::string, Value>;

  void set(std::string_view name, Value value);
  void erase(std::string_view name);
  const Value* find(std::string_view name) const;
  bool is_on(std::string_view name) const {  // False if there is no such setting.
    const Value* value = find(name);
    return value != nullptr && *value == Value(true);
  }
  double number_or(std::string_view name, double absent) const {
    return find(name) != nullptr ? number(name) : absent;
  }
  const std::vector<Entry>& entries() const { return entries_; }

  // These throw std::out_of_range for a name that was never declared.
  const Value& at(std::string_view name) const;
  double number(std::string_view name) const;  // Infinite for `none`; 0 or 1 for a flag.
  long long integer(std::string_view name) const { return std::get<long long>(at(name)); }
  bool flag(std::string_view name) const { return std::get<bool>(at(name)); }
  const std::string& text(std::string_view name) const { return std::get<std::string>(at(name)); }

 private:
  std::vector<Entry> entries_;
};

}  // namespace steel_sweep
