// A results folder. One process locks it at a time, its files change together or not at all, and a
// file that this program did not write, or that has been edited since, is left alone.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "lib/base/text.h"
#include "lib/io/files/files.h"

namespace steel_sweep {

// This marker stands near the start of each output file that has no `program` key.
constexpr const char* kWrittenByUs = "Written by `steel-sweep";

// The subfolder that keeps the last finished results once a later command has replaced them.
constexpr const char* kPreviousFolder = "previous";

// Every function throws RunError.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();  // Discards what is not committed.

  const std::filesystem::path& path() const { return path_; }

  // Throws if one of these files may not be replaced, so that a long sweep fails before it starts.
  void claim(const Names& names) const;

  // Returns the file, opened under a temporary name. It is created empty on first use.
  OpenFile& staged(const std::string& name);

  // Puts the staged files in place, and removes the `stale` files that this program wrote.
  void commit(const Names& stale = {});

  // Copies the named files from `source` and commits. A file that `source` lacks is removed here.
  void replace_with_copies(const std::filesystem::path& source, const Names& names);

 private:
  bool is_ours(const std::string& name) const;
  void write_manifest() const;
  std::filesystem::path temporary_path(const std::string& name) const;

  std::filesystem::path path_;
  OpenFile lock_;
  std::map<std::string, std::set<std::string>> written_;  // The digests that each file may have.
  std::map<std::string, OpenFile> staged_;
};

// Writes a single file that carries this program's marker. An existing file is replaced only if it
// is of the same kind and has the marker too. Throws RunError.
void write_own_file(const std::filesystem::path& path, std::string_view contents);

// Like write_own_file, for YAML or Python that users edit. An edited file is never replaced.
void write_editable_file(const std::filesystem::path& path, std::string_view text);

}  // namespace steel_sweep
