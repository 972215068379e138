#include "lib/base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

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

std::string read_file(const fs::path& path, const Place& named_at) {
  constexpr std::size_t kLargestFile = std::size_t{64} << 20U;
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
  std::string contents;
  std::array<char, 65536> block{};
  while (stream) {
    stream.read(block.data(), block.size());
    contents.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (contents.size() > kLargestFile) {
      throw InputError(named_at, fmt::format("`{}` is over 64 MiB", path.string()),
                       "check that it is a scene or sweep; `repeat` writes many bodies briefly");
    }
  }
  if (stream.bad()) throw RunError(fmt::format("reading `{}` failed part way", path.string()));
  return contents;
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
  std::ofstream stream(temporary, std::ios::binary);
  stream.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  stream.close();  // A full disk shows only now.
  std::error_code error;
  if (stream.fail()) {
    error.assign(errno != 0 ? errno : EIO, std::generic_category());
  } else {
    fs::rename(temporary, path, error);
  }
  if (!error) return;
  std::error_code ignored;
  fs::remove(temporary, ignored);
  throw RunError(fmt::format("cannot write `{}`: {}", path.string(), error.message()));
}

}  // namespace steel_sweep
