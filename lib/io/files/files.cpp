#include "lib/io/files/files.h"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "lib/base/caps.h"
#include "lib/base/text.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

std::string remedy_for_missing(const fs::path& path) {
  Names neighbours;
  std::error_code error;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    neighbours.push_back(entry->path().filename().string());
  }
  const std::string nearest = nearest_name(path.filename().string(), neighbours);
  if (nearest.empty() || nearest == path.filename()) return "check the path and its permissions";
  return fmt::format("did you mean `{}`?", (path.parent_path() / nearest).string());
}

}  // namespace

std::string read_file(const fs::path& path, const SourceLocation& named_at) {
  std::error_code error;
  if (fs::is_directory(path, error)) {
    throw InputError(named_at, fmt::format("`{}` is a folder", path.string()), "name a YAML file");
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    const std::string cause =
        fmt::format("cannot read `{}`: {}", path.string(), last_system_error());
    throw InputError(named_at, cause, remedy_for_missing(path));
  }
  const auto admit = [&](std::uintmax_t size) {
    if (static_cast<double>(size) > cap(Cap::kFileMb) * (1U << 20U))
      refuse_excess(Cap::kFileMb, named_at,
                    fmt::format("`{}` has over {} MiB", path.string(), size >> 20U),
                    "check that it is the right file; `repeat` writes many bodies briefly");
  };
  if (const std::uintmax_t size = fs::file_size(path, error); !error) admit(size);
  std::string contents;
  std::array<char, 65536> block{};
  while (stream) {
    stream.read(block.data(), block.size());
    contents.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    admit(contents.size());  // A pipe has no size.
  }
  if (stream.bad()) throw RunError(fmt::format("reading `{}` failed part way", path.string()));
  return contents;
}

std::filesystem::path path_from(const std::filesystem::path& folder, std::string written) {
  std::ranges::replace(written, '\\', '/');  // As typed on Windows.
  return tidied(folder / written);
}

// After a symbolic link, `dir/..` does not cancel, so the path is normalized only if that is safe.
std::filesystem::path tidied(const std::filesystem::path& path) {
  std::error_code error;
  const bool is_safe = !exists(path, error) || equivalent(path, path.lexically_normal(), error);
  return is_safe ? path.lexically_normal() : path;
}

std::string path_seen_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const std::filesystem::path from = weakly_canonical(absolute(folder / "."));
  const std::filesystem::path to = weakly_canonical(absolute(file));
  const bool are_near = from.has_relative_path() && to.has_relative_path() &&
                        *std::next(from.begin()) == *std::next(to.begin());
  return (are_near ? to.lexically_relative(from) : to).string();
}

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error) {
    throw RunError(fmt::format("cannot write to the folder `{}`: {}; choose another with --out",
                               folder.string(), error.message()));
  }
}

void write_file(const fs::path& path, std::string_view contents) {
  const fs::path temporary = fmt::format("{}.{}.part", path.string(), getpid());
  try {
    OpenFile file(temporary, OpenFile::kReplace, path);
    file.write(contents);
    file.close();
    rename_file(temporary, path);
  } catch (const RunError&) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

std::filesystem::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache != nullptr && *cache != 0) return std::filesystem::path(cache) / "steel-sweep";
  return std::filesystem::path(home != nullptr ? home : "") / ".cache" / "steel-sweep";
}

void store_in_cache(const std::filesystem::path& entry, std::string_view contents) {
  try {
    prepare_folder(entry.parent_path());
    write_file(entry, contents);
  } catch (const RunError&) {
    return;
  }
}

void rename_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) throw RunError(fmt::format("cannot write `{}`: {}", to.string(), error.message()));
}

// Mode "e" (close on exec) keeps child processes from inheriting the file and its lock.
OpenFile::OpenFile(const fs::path& path, Mode mode, const fs::path& shown_as)
    : name_((shown_as.empty() ? path : shown_as).string()),
      file_(std::fopen(path.c_str(), mode == kAppend ? "abe" : "wbe"), std::fclose) {
  check(file_ != nullptr);
}

void OpenFile::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void OpenFile::flush() { check(std::fflush(file_.get()) == 0); }

void OpenFile::sync() {
  flush();
  check(fdatasync(fileno(file_.get())) == 0 || errno == EINVAL);
}

void OpenFile::close() { check(!file_ || std::fclose(file_.release()) == 0); }

// Some clusters' file systems have no locks, and a sweep must still run there.
bool OpenFile::try_lock() {
  return flock(fileno(file_.get()), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void OpenFile::check(bool succeeded) const {
  if (!succeeded) throw RunError(fmt::format("cannot write `{}`: {}", name_, last_system_error()));
}

}  // namespace steel_sweep
