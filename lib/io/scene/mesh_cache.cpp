#include "lib/io/scene/mesh_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>

#include "lib/base/stopwatch.h"
#include "lib/base/version.h"
#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"

namespace steel_sweep {
namespace {

constexpr double kSlowPreparation = 0.05;  // s
constexpr std::uintmax_t kMaxCacheBytes = 2'000'000'000;
constexpr std::size_t kDigestLength = 64;

template <class AnyMesh, class Visit>
void for_each_array(AnyMesh& mesh, Visit visit) {
  visit(mesh.points);
  visit(mesh.triangles);
  visit(mesh.group_ends);
  visit(mesh.words);
  visit(mesh.source.points);
  visit(mesh.source.triangles);
}

// An entry holds the figures, each array after its length, and the SHA-256 of all that.
std::string entry_bytes(const Mesh& mesh) {
  std::string bytes;
  const auto add = [&](const void* data, std::size_t size) {
    if (size > 0) bytes.append(static_cast<const char*>(data), size);
  };
  add(static_cast<const MeshFigures*>(&mesh), sizeof(MeshFigures));
  for_each_array(mesh, [&](const auto& array) {
    const std::size_t count = array.size();
    add(&count, sizeof count);
    add(array.data(), count * sizeof array[0]);
  });
  bytes += sha256_hex(bytes);
  return bytes;
}

std::optional<Mesh> read_cache_entry(const std::filesystem::path& entry) {
  std::error_code error;
  const std::uintmax_t size = file_size(entry, error);
  if (error || size < kDigestLength) return std::nullopt;
  std::string bytes(size, '\0');
  std::ifstream(entry, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size));
  std::string_view rest(bytes.data(), size - kDigestLength);
  if (!bytes.ends_with(sha256_hex(rest))) return std::nullopt;
  const auto take = [&](void* data, std::size_t count) {
    rest.remove_prefix(rest.copy(static_cast<char*>(data), count));
  };
  Mesh mesh;
  take(static_cast<MeshFigures*>(&mesh), sizeof(MeshFigures));
  for_each_array(mesh, [&](auto& array) {
    std::size_t count = 0;
    take(&count, sizeof count);
    array.resize(std::min(count, rest.size()));
    take(array.data(), array.size() * sizeof array[0]);
  });
  last_write_time(entry, std::filesystem::file_time_type::clock::now(), error);
  return mesh;
}

void evict_least_recently_used(const std::filesystem::path& folder) {
  std::error_code error;
  std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> entries;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error))
    entries.emplace(entry.last_write_time(error), entry.path());
  std::uintmax_t total = 0;
  for (const auto& [time, path] : entries) {
    const std::uintmax_t size = file_size(path, error);
    total += error ? 0 : size;
    if (total > kMaxCacheBytes) remove(path, error);
  }
}

Mesh read_or_make(const std::string& identity, const std::function<Mesh()>& make) {
  const std::filesystem::path entry =
      cache_folder() / "meshes" /
      sha256_hex(fmt::format("{} {} {} {} {}", identity, kVersion, kPhysicsHash,
                             sizeof(MeshFigures), sizeof(kernels::MeshHeader)));
  if (std::optional<Mesh> kept = read_cache_entry(entry)) return std::move(*kept);
  const Stopwatch watch;
  Mesh mesh = make();
  if (watch.seconds() < kSlowPreparation) return mesh;
  store_in_cache(entry, entry_bytes(mesh));
  evict_least_recently_used(entry.parent_path());
  return mesh;
}

}  // namespace

std::shared_ptr<const Mesh> cached_mesh(const std::string& identity,
                                        const std::function<Mesh()>& make) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Mesh>> in_use;
  const std::lock_guard lock(mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Mesh> mesh = in_use[identity].lock();
  if (!mesh) in_use[identity] = mesh = std::make_shared<const Mesh>(read_or_make(identity, make));
  return mesh;
}

}  // namespace steel_sweep
