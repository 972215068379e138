// Reading and writing files.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "lib/base/error.h"

namespace steel_sweep {

// Returns the bytes of an input file. Throws InputError at `named_at`.
std::string read_file(const std::filesystem::path& path, const SourceLocation& named_at);

// Converts a path written relative to `folder` into one that is valid from the current folder.
std::filesystem::path path_from(const std::filesystem::path& folder, std::string written);
std::filesystem::path tidied(const std::filesystem::path& path);

// Returns the path of `file` relative to `folder`, or an absolute path if they share only the root.
std::string path_seen_from(const std::filesystem::path& folder, const std::filesystem::path& file);

// Makes the folder if need be, and makes sure that it can be written to. Throws RunError.
void prepare_folder(const std::filesystem::path& folder);

// Writes under a temporary name and renames, so that a failure leaves the old file whole.
// Throws RunError.
void write_file(const std::filesystem::path& path, std::string_view contents);

// steel-sweep in the user's cache folder.
std::filesystem::path cache_folder();

// Does nothing if the entry cannot be written, since it is then only made again.
void store_in_cache(const std::filesystem::path& entry, std::string_view contents);

void rename_file(const std::filesystem::path& from, const std::filesystem::path& to);

// A buffered file for writing. Every function throws RunError, whose message calls the file
// `shown_as`.
class OpenFile {
 public:
  enum Mode { kReplace, kAppend };

  OpenFile(const std::filesystem::path& path, Mode mode,
           const std::filesystem::path& shown_as = {});

  void write(std::string_view bytes);
  void flush();  // Hands the data to the operating system, where it outlives the process.
  void sync();   // Writes the data through to the disk.
  void close();  // A full disk may show only now.

  // Returns false if another process holds the lock. The lock lasts until the file is closed or
  // this process ends.
  bool try_lock();

 private:
  void check(bool succeeded) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace steel_sweep
