// Finds the meshes that a model names.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "lib/io/files/files.h"
#include "lib/io/import/readers.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

// Returns the given roots, the one that holds the model's own package, ROS's package paths, and
// then the model's folder and each above it. An installed copy of its own package may be out of
// date.
std::vector<fs::path> roots_for(const fs::path& folder, const std::string& package,
                                const Names& given) {
  std::vector<fs::path> roots(given.begin(), given.end());
  std::vector<fs::path> ancestors;
  const fs::path whole = fs::absolute(folder / ".");
  fs::path above = folder;
  for (auto depth = std::distance(whole.begin(), whole.end()); depth > 0; --depth, above /= "..") {
    ancestors.push_back(above);
    if (std::error_code error; fs::canonical(above / ".", error).filename() == package)
      roots.push_back(above / "..");
  }
  for (const auto& [variable, below] :
       {std::pair("ROS_PACKAGE_PATH", ""), std::pair("AMENT_PREFIX_PATH", "share")}) {
    const char* value = std::getenv(variable);
    std::istringstream entries(value != nullptr ? value : "");
    for (std::string entry; std::getline(entries, entry, ':');)
      roots.push_back(fs::path(entry) / below);
  }
  roots.insert(roots.end(), ancestors.begin(), ancestors.end());
  return roots;
}

}  // namespace

std::optional<fs::path> TreeCopy::counterpart(const fs::path& file) const {
  std::error_code error;
  const fs::path whole = weakly_canonical(absolute(file), error);
  const auto is_in = [&](const fs::path& root) {
    return std::mismatch(root.begin(), root.end(), whole.begin(), whole.end()).first == root.end();
  };
  if (!is_in(original) || is_in(copy)) return {};
  return copy / whole.lexically_relative(original);
}

fs::path find_mesh(const std::string& reference, const fs::path& folder,
                   const ImportOptions& options, const SourceLocation& place) {
  const Names& search_roots = options.search_roots;
  std::string written = reference;
  std::ranges::replace(written, '\\', '/');
  const bool is_packaged = written.starts_with("package://") || written.starts_with("model://");
  if (is_packaged || written.starts_with("file://")) written.erase(0, written.find("//") + 2);
  // Some exporters leave the package's name empty, as in package:///meshes/base.stl.
  if (is_packaged) written.erase(0, written.find_first_not_of('/'));
  const std::string package_name = written.substr(0, written.find('/'));
  std::vector<fs::path> candidates;
  if (!is_packaged) candidates.push_back(folder / written);
  const std::vector<fs::path> roots =
      is_packaged ? roots_for(folder, package_name, search_roots)
                  : std::vector<fs::path>(search_roots.begin(), search_roots.end());
  for (const fs::path& root : roots) candidates.push_back(root / written);
  // A package's folder need not have the package's name, so the path is also tried without it. That
  // is done only in the given roots and near the model, since elsewhere a match would be a guess.
  std::vector<fs::path> packages(search_roots.begin(), search_roots.end());
  packages.insert(packages.end(), {folder, folder / "..", folder / "../.."});
  for (const fs::path& package : packages) {
    if (is_packaged) candidates.push_back(package / written.substr(written.find('/') + 1));
  }
  for (fs::path& candidate : candidates) {
    if (options.tree) candidate = options.tree->counterpart(candidate).value_or(candidate);
    std::error_code error;
    if (is_regular_file(candidate, error)) return tidied(candidate);
  }
  throw InputError(
      place, fmt::format("cannot find the collision mesh `{}`", reference),
      is_packaged
          ? fmt::format("name the folder that holds `{}` with --package-path", package_name)
          : fmt::format(
                "it is not at `{}`; correct the path, or name its folder with --package-path",
                (folder / written).string()));
}

}  // namespace steel_sweep
