// What the writers of JSON share. Only they should include it.
#pragma once

#include <nlohmann/json.hpp>

#include "lib/report/run_record.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

using JsonTree = nlohmann::ordered_json;

// An indent of -1 gives one line.
std::string dump(const JsonTree& json, int indent);

// Rounds to the nearest multiple of 1/scale.
double rounded(double value, double scale);

// Returns a JSON integer if the value is whole, so that it prints without a fraction.
JsonTree whole_if_it_is(double value);

JsonTree to_json(const Value& value);
JsonTree to_json(const EngineRecord& engine);
JsonTree to_json(const WorldsRecord& worlds);
JsonTree to_json(const std::vector<Limit>& limits);
// A run that has not been simulated has only the keys that are known from the plan.
JsonTree to_json(const RunRecord& run);
// Throws nlohmann::json::exception for a key that is missing or of the wrong type.
RunRecord record_in(const JsonTree& json);

// The parts of results.json.
JsonTree heading_tree(const Plan& plan);
JsonTree summary_tree(const Plan& plan, const Results& results);

JsonTree replay_tree(const Plan& plan, const Results& results);

// The keys are those of a timing row in Steel's replays.
JsonTree cost_json(const Plan& plan, const Results& results);

// Appends a key that the object does not have yet, without the linear search that `[]` does.
inline JsonTree& add_member(JsonTree& object, const std::string& key, JsonTree value) {
  auto& members = object.get_ref<JsonTree::object_t&>();
  return members.JsonTree::object_t::Container::emplace_back(key, std::move(value)).second;
}

}  // namespace steel_sweep
