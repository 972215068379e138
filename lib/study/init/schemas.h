// JSON Schemas for editors, from the tables that the readers use. They catch unknown keys and wrong
// kinds of value. Any number may be an expression, so the rest is left to the program.
#pragma once

#include <string>

namespace steel_sweep {

std::string scene_schema();
std::string sweep_schema();
std::string fit_schema();

}  // namespace steel_sweep
