#include "lib/io/files/output_folder.h"

#include <fmt/core.h>

#include <fstream>

#include "lib/io/files/digest.h"

namespace steel_sweep {
namespace {

constexpr const char* kManifest = ".steel-sweep.files";

std::string first_bytes(const std::filesystem::path& path, std::size_t count) {
  std::string bytes(count, '\0');
  std::ifstream stream(path, std::ios::binary);
  stream.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

// Hashes only the file's length and first MiB, since a file may hold gigabytes.
std::string digest_of(const std::filesystem::path& path) {
  std::error_code error;
  return sha256_hex(first_bytes(path, std::size_t{1} << 20U) +
                    std::to_string(std::filesystem::file_size(path, error)));
}

bool is_marked(const std::filesystem::path& path) {
  const std::string start = first_bytes(path, 1024);
  const auto has = [&](const char* mark) { return start.find(mark) != std::string::npos; };
  return has(R"("program":"steel-sweep")") || has(R"("program": "steel-sweep")") ||
         has(kWrittenByUs);
}

std::filesystem::path prepared(std::filesystem::path path) {
  prepare_folder(path);
  return path;
}

bool holds_something(const std::filesystem::path& path) {
  std::error_code error;
  return exists(path, error) && !(is_regular_file(path, error) && is_empty(path, error));
}

[[noreturn]] void refuse_to_replace(const std::filesystem::path& path, const char* reason) {
  throw RunError(fmt::format("`{}` is in the way, and {}; move it, or choose another name",
                             path.string(), reason));
}

std::string with_checksum(std::string_view text) {
  return fmt::format(
      "{}# Checksum {}. Once this file is edited, steel-sweep will not replace it.\n", text,
      sha256_hex(text).substr(0, 12));
}

}  // namespace

void write_own_file(const std::filesystem::path& path, std::string_view contents) {
  constexpr std::size_t kOpening = 5;  // Bytes that tell HTML, XML, JSON and a comment apart.
  if (holds_something(path) && !is_marked(path))
    refuse_to_replace(path, "steel-sweep did not write it");
  if (holds_something(path) && first_bytes(path, kOpening) != contents.substr(0, kOpening))
    refuse_to_replace(path, "is another kind of file");
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (first_bytes(folder / kManifest, 1U << 16U).find("\n" + path.filename().string() + " ") ==
      std::string::npos) {
    prepare_folder(folder);
    return write_file(path, contents);
  }
  OutputFolder results(folder);  // The folder's manifest lists the file, so it must be updated.
  results.staged(path.filename().string()).write(contents);
  results.commit();
}

void write_editable_file(const std::filesystem::path& path, std::string_view text) {
  if (holds_something(path) && is_marked(path)) {
    const std::string old = read_file(path, {});
    if (old != with_checksum(old.substr(0, old.rfind("# Checksum "))))
      refuse_to_replace(path, "may hold your own work");
  }
  write_own_file(path, with_checksum(text));
}

OutputFolder::OutputFolder(std::filesystem::path path)
    : path_(prepared(std::move(path))), lock_(path_ / ".steel-sweep.lock", OpenFile::kAppend) {
  if (!lock_.try_lock())
    throw RunError(fmt::format(
        "another steel-sweep is using `{}`; wait for it, or choose another folder with --out",
        path_.string()));
  std::ifstream manifest(path_ / kManifest);
  for (std::string name, digest; manifest >> name >> digest;) {
    if (name == "format" && digest != "1")
      throw RunError(fmt::format(
          "a newer steel-sweep wrote `{}`; use that one, or choose another folder with --out",
          path_.string()));
    if (name != "format") written_[name].insert(digest);
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  for (const auto& entry : staged_) std::filesystem::remove(temporary_path(entry.first), ignored);
}

// A file that the manifest does not list, as in a folder copied without its hidden files, is
// recognized by the marker in its contents or in the JSON file beside it.
bool OutputFolder::is_ours(const std::string& name) const {
  const std::filesystem::path file = path_ / name;
  if (const auto known = written_.find(name); known != written_.end())
    return known->second.contains(digest_of(file));
  const auto beside = [&](const char* owner, const Names& names) {
    return contains(names, name) && !written_.contains(owner) && is_marked(path_ / owner);
  };
  return is_marked(file) || beside("results.json", {"results.csv", "table.md", "benchmark.json"}) ||
         beside("tune.json", {"tune.md"});
}

void OutputFolder::claim(const Names& names) const {
  for (const std::string& name : names) {
    std::error_code error;
    const std::filesystem::file_status status =
        std::filesystem::symlink_status(path_ / name, error);
    if (!exists(status) ||
        (is_regular_file(status) && (is_ours(name) || is_empty(path_ / name, error))))
      continue;
    throw RunError(
        fmt::format("`{}` is in the way, and {}; move it, or choose another folder with --out",
                    (path_ / name).string(),
                    written_.contains(name) ? "has been changed since steel-sweep wrote it"
                                            : "steel-sweep did not write it"));
  }
}

std::filesystem::path OutputFolder::temporary_path(const std::string& name) const {
  return path_ / (".steel-sweep." + name + ".part");
}

OpenFile& OutputFolder::staged(const std::string& name) {
  return staged_.try_emplace(name, temporary_path(name), OpenFile::kReplace, path_ / name)
      .first->second;
}

// During the renames the manifest lists both the old and the new digests, so that it stays valid if
// the process is killed at any point.
void OutputFolder::commit(const Names& stale) {
  std::map<std::string, std::string> fresh;
  for (auto& [name, file] : staged_) {
    file.close();
    claim({name});
    fresh[name] = digest_of(temporary_path(name));
  }
  for (const auto& [name, digest] : fresh) written_[name].insert({digest, digest_of(path_ / name)});
  write_manifest();
  for (const auto& [name, digest] : fresh) {
    rename_file(temporary_path(name), path_ / name);
    written_[name] = {digest};
  }
  staged_.clear();
  for (const std::string& name : stale) {
    if (fresh.contains(name) || !is_ours(name)) continue;
    std::error_code error;
    std::filesystem::remove(path_ / name, error);
    if (error)
      throw RunError(
          fmt::format("cannot remove the old `{}`: {}", (path_ / name).string(), error.message()));
    written_.erase(name);
  }
  write_manifest();
}

void OutputFolder::replace_with_copies(const std::filesystem::path& source, const Names& names) {
  std::string block(std::size_t{1} << 16U, '\0');
  for (const std::string& name : names) {
    std::ifstream stream(source / name, std::ios::binary);
    while (stream.read(block.data(), std::ssize(block)) || stream.gcount() > 0)
      staged(name).write(
          std::string_view(block).substr(0, static_cast<std::size_t>(stream.gcount())));
  }
  commit(names);
}

void OutputFolder::write_manifest() const {
  std::string text = "format 1\n";
  for (const auto& [name, digests] : written_) {
    for (const std::string& digest : digests) text += fmt::format("{} {}\n", name, digest);
  }
  OpenFile file(temporary_path("files"), OpenFile::kReplace, path_ / kManifest);
  file.write(text);
  file.close();
  rename_file(temporary_path("files"), path_ / kManifest);
}

}  // namespace steel_sweep
