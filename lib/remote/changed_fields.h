// The numbers of a model that an engine must be told, because its file or its defaults have others.
#pragma once

#include "lib/model/fields.h"
#include "lib/remote/engine_options.h"

namespace steel_sweep {

struct FieldValue {
  std::size_t part = 0;  // The index of a dof, shape or body.
  double value = 0;
};

template <class Owner>
struct ChangedField {
  const Field<Owner>* field = nullptr;
  std::vector<FieldValue> values;  // Those that differ.
  std::optional<double> common;    // Set if every part has this one value.
};

std::vector<ChangedField<DofParameters>> changed_dof_fields(const WorldConfig& config);
std::vector<ChangedField<Material>> changed_material_fields(const WorldConfig& config);
std::vector<ChangedField<BodyParameters>> changed_body_fields(const WorldConfig& config);

// Returns in words what else the scene changes in the model of the user's file, or adds to it.
Names other_changes_to_file(const WorldConfig& config);

// A Python literal. A number keeps its point, since Warp tells 1 from 1.0.
std::string python_value(const Value& value);
std::string python_arguments(const std::vector<EngineArgument>& arguments);

// "1 / 240", or the number if its inverse is not whole.
std::string python_step(double seconds);

}  // namespace steel_sweep
