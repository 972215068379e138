// The man page and shell completion, from the flags as they are declared.
#pragma once

#include <string>

namespace steel_sweep {

std::string man_page();
std::string bash_completion();
std::string fish_completion();

}  // namespace steel_sweep
