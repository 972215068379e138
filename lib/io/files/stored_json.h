// Reads the JSON that this program stores, and refuses whatever the parser would misread in
// silence.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

#include "lib/base/error.h"

namespace steel_sweep {

using Stored = nlohmann::ordered_json;

// Parses JSON. Throws InputError for bad syntax, duplicate keys, NULs or deep nesting.
Stored parse_stored(std::string_view text, const SourceLocation& place, const std::string& remedy);

// Returns the value as an integer. nlohmann::json would cast any float, however large; this throws
// its type error for a float that is not an exact integer.
long long whole_number(const Stored& json);

// Throws InputError unless the document's `format` is from 1 to `newest`.
void check_format(const Stored& json, int newest, const SourceLocation& place);

// Returns the file's text. The memory limit applies, but the limit on input file size does not.
std::string read_stored_file(const std::filesystem::path& file, const std::string& remedy);

[[noreturn]] void refuse_stored(const std::exception& fault, const SourceLocation& place,
                                const std::string& remedy);

// Returns use(json). Whatever is missing or of the wrong type there becomes an InputError.
template <class Use>
auto read_stored(std::string_view text, const SourceLocation& place, const std::string& remedy,
                 Use use) {
  try {
    return use(parse_stored(text, place, remedy));
  } catch (const nlohmann::json::exception& fault) {
    refuse_stored(fault, place, remedy);
  }
}

constexpr int kResultsFormat = 1;

// Returns use(json, place). `path` is results.json or its folder.
template <class Use>
auto read_results_file(const std::filesystem::path& path, Use use) {
  constexpr const char* kRemedy = "name a results folder or its results.json";
  std::error_code error;
  const std::filesystem::path file =
      std::filesystem::is_directory(path, error) ? path / "results.json" : path;
  const SourceLocation place = place_named(file.string());
  return read_stored(read_stored_file(file, kRemedy), place, kRemedy, [&](const Stored& stored) {
    check_format(stored, kResultsFormat, place);
    return use(stored, place);
  });
}

}  // namespace steel_sweep
