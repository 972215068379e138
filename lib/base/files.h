// Whole-file reading and writing.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "lib/base/error.h"

namespace steel_sweep {

// The bytes of an input file. Throws InputError at `named_at`.
std::string read_file(const std::filesystem::path& path, const Place& named_at);

// Makes the folder if need be, and makes sure that it can be written to. Throws RunError.
void prepare_folder(const std::filesystem::path& folder);

// Writes under a temporary name and renames, so that a failure leaves the old file whole.
// Throws RunError.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace steel_sweep
