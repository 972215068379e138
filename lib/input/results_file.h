// Opens a stored results.json.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "lib/base/error.h"

namespace steel_sweep {

using Stored = nlohmann::ordered_json;

// Returns use(json, place). `path` is the file or its folder. Whatever is missing or of the wrong
// type, here or in `use`, becomes an InputError.
template <class Use>
auto read_results_file(const std::filesystem::path& path, Use use) {
  constexpr const char* kRemedy = "name a results folder or its results.json";
  std::error_code error;
  const std::filesystem::path file =
      std::filesystem::is_directory(path, error) ? path / "results.json" : path;
  const Place place = place_named(file.string());
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(place, "cannot read it", kRemedy);
  try {
    const Stored stored = Stored::parse(stream);
    if (stored.at("format") != 1)
      throw InputError(place, "its `format` is not one that this version knows",
                       "use a newer steel-sweep");
    return use(stored, place);
  } catch (const nlohmann::json::exception& fault) {
    throw InputError(place, fmt::format("it is not a whole results file ({})", fault.what()),
                     kRemedy);
  }
}

}  // namespace steel_sweep
