// Reads the keys that the field table declares.
#pragma once

#include "lib/io/yaml/read_values.h"
#include "lib/model/fields.h"

namespace steel_sweep {

template <class Fields>
void append_names(const Fields& fields, Names& names) {
  for (const auto& field : fields) names.emplace_back(field.name);
}

// Does nothing unless the entry's key is one of the fields.
template <class Fields, class Owner>
void read_field(const Fields& fields, const Node& entry, const Scope& scope, Owner& owner) {
  for (const auto& field : fields) {
    if (entry.key == field.name && !(field.is_limit() && is_none(entry)))
      owner.*field.member = read_number(entry, scope, field.range);
  }
}

}  // namespace steel_sweep
