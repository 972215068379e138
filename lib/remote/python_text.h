// Values and calls, spelt as Python.
#pragma once

#include <string>

#include "lib/sim/option.h"

namespace steel_sweep::python {

// A string literal, whatever the text holds.
std::string text_literal(std::string_view text);
std::string literal(const Value& value);
std::string keyword(const std::string& name, double value);
std::string tuple(const Vector& vector);
std::string transform(const Transform& pose);

// A statement of a function's body: `start(arguments)`, wrapped at 100 columns.
std::string call(const std::string& start, const Names& arguments);

}  // namespace steel_sweep::python
