// A results folder. One process has it at a time, its files change together or not at all, and a
// file that this program did not write, or that has been edited since, is left alone.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "lib/base/text.h"
#include "lib/io/files/files.h"

namespace steel_sweep {

// A file that has no `program` key says this near its start.
constexpr const char* kWrittenByUs = "Written by `steel-sweep";

// Inside a results folder. It has the last finished results that a later command has replaced.
constexpr const char* kPreviousFolder = "previous";

// Every function throws RunError.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();  // Discards what is not committed.

  const std::filesystem::path& path() const { return path_; }

  // Refuses now, and not after the night's run, if one of these is in the way.
  void claim(const Names& names) const;

  // The file under a temporary name, made empty on first use.
  OpenFile& staged(const std::string& name);

  // Puts the staged files in place, and removes those of `stale` that are ours.
  void commit(const Names& stale = {});

  // Commits, with copies of the named files of `source`. Those that it lacks are removed here.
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

// For a lone file that carries our mark, and replaces only one of its kind that does. Throws
// RunError.
void write_own_file(const std::filesystem::path& path, std::string_view contents);

// The same for YAML or Python that is meant to be edited, and is not replaced once it has been.
void write_editable_file(const std::filesystem::path& path, std::string_view text);

}  // namespace steel_sweep
