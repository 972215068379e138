#include "lib/remote/read_options.h"

#include <map>

#include "lib/io/files/stored_json.h"
#include "lib/io/settings/catalog.h"
#include "lib/sim/solvers.h"

namespace steel_sweep {
namespace {

Value stored_default(const nlohmann::ordered_json& json, Option::Type type) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) return json.get<std::vector<double>>();
  const bool is_integer =
      type == Option::Type::kInteger || (type != Option::Type::kNumber && json.is_number_integer());
  return is_integer ? Value(whole_number(json)) : Value(json.get<double>());
}

Option read_engine_option(const nlohmann::ordered_json& json) {
  using enum Option::Type;
  static const std::map<std::string, Option::Type> types = {{"number", kNumber},
                                                            {"integer", kInteger},
                                                            {"boolean", kBoolean},
                                                            {"choice", kChoice},
                                                            {"numbers", kNumbers}};
  Option option;
  option.name = option.maker_name = json.at("name");
  const auto type = types.find(json.at("type"));
  option.type = type != types.end() ? type->second : kText;
  if (option.type == kInteger) option.range = {-9e15, 9e15};
  option.default_value = stored_default(json.at("default"), option.type);
  option.choices = json.value("choices", Names{});
  option.help = json.value("help", "");
  option.nullable = json.value("nullable", false);
  option.enumeration = json.value("enumeration", "");
  const std::string route = json.value("route", "solver");
  if (route != "solver") option.route = route == "config" ? Route::kConfig : Route::kCollision;
  return option;
}

}  // namespace

Options read_engine_options(const nlohmann::ordered_json& described) {
  Options options;
  for (const auto& json : described) {
    Option option = read_engine_option(json);
    // The run has a setting of this name, which engine_arguments passes on.
    if (option.name == "angular_damping") continue;
    if (option.route == Route::kCollision && find_option(options, option.name) != nullptr)
      option.name.insert(0, "collision.");
    if (find_option(run_options(), option.name) != nullptr) option.name.insert(0, "engine.");
    const Option* equivalent = find_option(solvers()[0].options, option.name);
    option.is_automatic = equivalent != nullptr && equivalent->is_automatic;
    options.push_back(std::move(option));
  }
  return options;
}

}  // namespace steel_sweep
