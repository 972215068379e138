#include "lib/study/init/schemas.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "lib/io/scene/read_cloth.h"
#include "lib/io/scene/read_controller.h"
#include "lib/io/scene/read_joint.h"
#include "lib/io/scene/read_material.h"
#include "lib/io/scene/read_scene.h"
#include "lib/io/scene/read_transmissions.h"
#include "lib/io/scene/trajectory.h"
#include "lib/study/fit/task.h"
#include "lib/study/sweep/distribution.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {
namespace {

using JsonTree = nlohmann::ordered_json;

JsonTree reference_to(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
JsonTree list_of(const JsonTree& item) { return {{"type", "array"}, {"items", item}}; }
JsonTree map_of(const JsonTree& item) {
  return {{"type", "object"}, {"additionalProperties", item}};
}
JsonTree any_of(const std::vector<JsonTree>& choices) { return {{"anyOf", choices}}; }
JsonTree one_or_list_of(const JsonTree& item) { return any_of({item, list_of(item)}); }
JsonTree one_of_words(const Names& words) { return {{"enum", words}}; }
JsonTree of_type(const Names& types) { return {{"type", types}}; }

// The keys that `known` leaves out take anything.
JsonTree with_keys(const Names& keys, const JsonTree& known = JsonTree::object()) {
  JsonTree properties = JsonTree::object();
  for (const std::string& key : keys) properties[key] = known.value(key, JsonTree::object());
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

JsonTree metric_schema() {
  Names kinds;
  JsonTree by_kind = JsonTree::array();
  for (const MetricKind& kind : metric_kinds()) {
    kinds.push_back(kind.name);
    by_kind.push_back(
        {{"if", {{"properties", {{"kind", {{"const", kind.name}}}}}}},
         {"then", with_keys(keys_of_metric(kind), {{"kind", {{"description", kind.help}}},
                                                   {"reduce", one_of_words(reduce_names())},
                                                   {"across", one_of_words(across_names())}})}});
  }
  return {{"type", "object"},
          {"required", {"kind"}},
          {"properties", {{"kind", one_of_words(kinds)}}},
          {"allOf", by_kind}};
}

JsonTree scene_definitions() {
  JsonTree vector = list_of(of_type({"number", "string"}));
  vector["minItems"] = vector["maxItems"] = 3;
  JsonTree parts = {{"shapes", list_of(reference_to("shape"))},
                    {"joint", reference_to("joint")},
                    {"type", one_of_words(body_type_names())}};
  for (const char* key :
       {"position", "rpy", "velocity", "angular_velocity", "box", "ellipsoid", "com"})
    parts[key] = vector;
  Names own_keys = joint_keys();
  own_keys.emplace_back("name");
  return {{"material", with_keys(material_keys())},
          {"shape", with_keys(concatenate(shape_keys(), {"name"}), parts)},
          {"joint", with_keys(own_keys, {{"type", one_of_words(joint_type_names())}})},
          {"body", with_keys(body_keys(), parts)},
          {"metrics", map_of(metric_schema())},
          {"scene",
           with_keys(
               scene_keys(),
               {{"params", map_of(of_type({"number", "string"}))},
                {"gravity", vector},
                {"material", reference_to("material")},
                {"ground", any_of({of_type({"boolean"}), reference_to("material")})},
                {"bodies", list_of(reference_to("body"))},
                {"joints", map_of(reference_to("joint"))},
                {"loops", list_of(with_keys(loop_keys()))},
                {"pairs", list_of(with_keys(pair_keys()))},
                {"tendons", list_of(with_keys(tendon_keys()))},
                {"actuators", list_of(with_keys(actuator_keys()))},
                {"friction_combine", one_of_words(combine_modes())},
                {"joint_order", list_of(of_type({"string"}))},
                {"body_order", list_of(of_type({"string"}))},
                {"cloth", with_keys(cloth_keys())},
                {"controller", with_keys(controller_keys())},
                {"trajectory", any_of({of_type({"string"}), with_keys(trajectory_keys())})},
                {"import", one_or_list_of(any_of({of_type({"string"}), with_keys(import_keys())}))},
                {"metrics", reference_to("metrics")}})}};
}

JsonTree value_schema(const Option& option) {
  if (option.name == "solver") return one_of_words(solver_names());
  if (option.is_automatic) {
    Option given = option;
    given.is_automatic = false;
    return any_of({one_of_words({kAutomatic}), value_schema(given)});
  }
  if (option.type == Option::Type::kChoice) return one_of_words(option.choices);
  if (option.type == Option::Type::kBoolean) return of_type({"boolean"});
  JsonTree number = of_type({"number", "string", "null"});
  if (option.range.low > -kLargestNumber) number["minimum"] = option.range.low;
  if (option.range.high < kLargestNumber) number["maximum"] = option.range.high;
  return number;
}

// Only an installed engine knows its options, so the schema lists the names last known.
JsonTree settings_schema(bool is_grid) {
  const JsonTree range = with_keys({"from", "to", "step", "count", "min", "max", "scale"},
                                   {{"scale", one_of_words({"linear", "log"})}});
  JsonTree properties = {{"gravity", JsonTree::object()}};
  for (const std::string& key : collision_shape_keys()) properties[key] = JsonTree::object();
  const auto add = [&](const Option& option) {
    JsonTree& own = properties[option.name];
    if (own.is_null())
      own = {
          {"description", fmt::format("{} Default {}{}.", option.help, to_text(default_of(option)),
                                      option.unit.empty() ? "" : " " + option.unit)}};
    own["anyOf"].push_back(is_grid ? any_of({one_or_list_of(value_schema(option)), range})
                                   : value_schema(option));
  };
  std::ranges::for_each(run_options(), add);
  for (const Solver& solver : solvers()) std::ranges::for_each(solver.options, add);
  for (const Solver& solver : external_solvers()) {
    for (const std::string& name : solver.last_known_options) {
      if (!properties.contains(name))
        properties[name] = {{"description", "An option of " + solver.name}};
    }
  }
  return {{"type", "object"},
          {"properties", properties},
          {"patternProperties", {{"[.,]", JsonTree::object()}}},
          {"additionalProperties", false}};
}

std::string schema_text(const std::string& title, const JsonTree& root,
                        const JsonTree& definitions) {
  JsonTree json = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  json.update(root);
  json["definitions"] = definitions;
  return json.dump(1) + "\n";
}

}  // namespace

std::string scene_schema() {
  const JsonTree definitions = scene_definitions();
  return schema_text("A steel-sweep scene", definitions["scene"], definitions);
}

std::string fit_schema() {
  JsonTree definitions = scene_definitions();
  definitions["set"] = settings_schema(false);
  const JsonTree parts = {{"scene", any_of({of_type({"string"}), reference_to("scene")})},
                          {"set", reference_to("set")},
                          {"fit", map_of(with_keys({"min", "max", "scale", "each"}))}};
  return schema_text("A steel-sweep fit", with_keys(fit_keys(), parts), definitions);
}

std::string sweep_schema() {
  JsonTree definitions = scene_definitions();
  definitions["set"] = settings_schema(false);
  definitions["grid"] = settings_schema(true);
  JsonTree parts = {
      {"scene", any_of({of_type({"string"}), reference_to("scene")})},
      {"set", reference_to("set")},
      {"grid", reference_to("grid")},
      {"search", reference_to("grid")},
      {"metrics", reference_to("metrics")},
      {"import_options", with_keys(import_option_keys())},
      {"allow", one_or_list_of(one_of_words(finding_codes()))},
      {"gate", one_of_words(gate_names())},
      {"options_for", one_of_words(solver_names())},
      {"cost", with_keys({"worlds", "rounds"})},
      {"tolerances", map_of(with_keys({"abs", "rel"}))},
      {"randomize", map_of(any_of({with_keys(concatenate(distribution_names(), {"each"})),
                                   one_of_words({"none"})}))},
      {"limits",
       map_of(any_of({with_keys({"min", "max", "within", "of"}), of_type({"string", "null"})}))}};
  const JsonTree variants = list_of(with_keys(variant_keys(), parts));
  parts["variants"] = variants;
  return schema_text("A steel-sweep sweep", with_keys(sweep_keys(), parts), definitions);
}

}  // namespace steel_sweep
