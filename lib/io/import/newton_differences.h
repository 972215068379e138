// Where Newton 1.9's loaders read a model file otherwise than we and the file's own format do.
#pragma once

#include "lib/io/import/import.h"

namespace steel_sweep {

struct LoaderDifference {
  std::string name;     // Of the first link, joint or element that has it.
  std::string message;  // The cause and the remedy.
  SourceLocation place;
  bool is_mended = false;  // By apply.py and the lines that `tune` prints.
};

// Returns one entry for each kind of difference. Throws InputError if a file cannot be read.
std::vector<LoaderDifference> newton_differences(const LoadRequest& request,
                                                 const std::vector<InputFile>& inputs);

}  // namespace steel_sweep
