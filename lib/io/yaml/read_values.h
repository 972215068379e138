// Typed reading of Nodes. Every function throws InputError with the place, cause and remedy.
#pragma once

#include <string>
#include <vector>

#include "kernels/precise/geometry.h"
#include "lib/base/interval.h"
#include "lib/io/yaml/expression.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

// `what` completes "expected ...", as in "a list of bodies".
void expect_map(const Node& node, const std::string& what);
void expect_list(const Node& node, const std::string& what);

// Expects a map with only these keys. `owner` completes "... has no key", as in "a body".
void expect_keys(const Node& node, const Names& known, const std::string& owner);

// Throws if `entry` is a stray key left by a decimal comma, a bare comma or a missing space.
void refuse_debris(const Node& entry);

const Node& require(const Node& map, const std::string& key, const std::string& remedy);

// Throws if the map has both keys.
void expect_at_most_one(const Node& map, const std::string& first, const std::string& second);

// A scene or sweep may state its `format`, which is 1 if it does not. Throws for a newer one.
void expect_known_format(const Node& root);

// Returns the items of a list, or the value itself.
std::vector<const Node*> one_or_many(const Node& node);

// Whether the value is empty, `null` or `none`.
bool is_none(const Node& node);

std::string read_text(const Node& node);
bool read_boolean(const Node& node);
std::string read_choice(const Node& node, const Names& choices);
double read_number(const Node& node, const Scope& scope, const Interval& range = kAnyNumber);
long long read_integer(const Node& node, const Scope& scope, const Interval& range);

// `form` shows the expected list, as in "[x, y, z]".
std::vector<double> read_numbers(const Node& node, std::size_t count, const std::string& form,
                                 const Scope& scope, const Interval& range = kAnyNumber);
Vector read_vector(const Node& node, const Scope& scope, const Interval& range = kAnyNumber);

}  // namespace steel_sweep
