// What the writers of JSON share. Only they should include it.
#pragma once

#include <nlohmann/json.hpp>

#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

using JsonTree = nlohmann::ordered_json;

// An indent of -1 gives one line.
std::string dump(const JsonTree& json, int indent);

// To the nearest 1/scale.
double rounded(double value, double scale);

// Without a fraction, if it has none.
JsonTree whole_if_it_is(double value);

JsonTree to_json(const Value& value);
JsonTree installation_json(const Solver& solver);

// The parts of results.json.
JsonTree heading_tree(const Plan& plan);
JsonTree result_tree(const Run& run, const RunResult& result);
JsonTree summary_tree(const Plan& plan, const Results& results);

JsonTree replay_tree(const Plan& plan, const Results& results);

// The keys are those of a timing row in Steel's replays.
JsonTree cost_json(const Plan& plan, const Results& results);

// For a key that the object does not have yet. `[]` would look through all the others.
inline JsonTree& add_member(JsonTree& object, const std::string& key, JsonTree value) {
  auto& members = object.get_ref<JsonTree::object_t&>();
  return members.JsonTree::object_t::Container::emplace_back(key, std::move(value)).second;
}

}  // namespace steel_sweep
