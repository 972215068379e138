#include "lib/study/checkpoint/shards.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

JournalHeading heading_of_shard(const fs::path& folder) {
  const SourceLocation place = place_named(folder.string());
  const std::optional<JournalHeading> heading = JournalReader(folder / kJournalName).heading();
  if (!heading)
    throw InputError(place, fmt::format("there is no {} here", kJournalName),
                     "name the folders that --shard wrote");
  if (!heading->is_finished)
    throw InputError(place, "this shard did not finish",
                     fmt::format("run it again with --shard {}/{} --resume", heading->shard.index,
                                 heading->shard.count));
  return *heading;
}

}  // namespace

JournalHeading check_shards(const std::vector<fs::path>& folders) {
  JournalHeading first = heading_of_shard(folders.at(0));
  std::map<std::size_t, fs::path> seen;
  for (const fs::path& folder : folders) {
    const SourceLocation place = place_named(folder.string());
    const JournalHeading heading = heading_of_shard(folder);
    if (const std::string difference = difference_between(first, heading); !difference.empty())
      throw InputError(
          place, fmt::format("this shard does not match `{}`: {}", folders[0].string(), difference),
          "run every shard from the same files and flags");
    if (const auto [other, is_new] = seen.emplace(heading.shard.index, folder); !is_new)
      throw InputError(place,
                       fmt::format("it overlaps `{}`: both are shard {}/{}", other->second.string(),
                                   heading.shard.index, heading.shard.count),
                       "give each shard once");
  }
  Names missing;
  for (std::size_t index = 0; index < first.shard.count && missing.size() < 20; ++index) {
    if (!seen.contains(index)) missing.push_back(fmt::format("{}/{}", index, first.shard.count));
  }
  if (!missing.empty())
    throw InputError({}, "shards are missing: " + join(missing, ", "),
                     "run them with --shard, and name their folders too");
  if (first.solver_version != solver_version())
    throw InputError(place_named(folders[0].string()),
                     "another version of steel-sweep ran these shards",
                     fmt::format("merge them with that one ({})", first.solver_version));
  return first;
}

// The sweep is looked for from the current directory first, as in a CI job's own checkout, and then
// from the directory where the shard ran.
Sweep reread_sweep(const JournalHeading& heading, Importer importer) {
  add_import_options(importer.options, heading.import_options);
  for (const std::string& root : heading.import_options.search_roots)
    importer.options.search_roots.push_back((heading.directory / fs::path(root)).string());
  const fs::path named = heading.inputs[0].path;
  bool is_found = false;
  for (const fs::path& file : {named, heading.directory / named}) {
    if (std::error_code error; !exists(file, error)) continue;
    is_found = true;
    Sweep sweep = read_sweep(file, importer);
    sweep.allowed = heading.allowed;
    sweep.import_options = heading.import_options;
    if (std::ranges::equal(sweep.inputs, heading.inputs, {}, &InputFile::sha256,
                           &InputFile::sha256))
      return sweep;
  }
  throw InputError(place_named(named.string()),
                   is_found ? "the sweep or its scenes have changed since the shards ran"
                            : "the shards' sweep is not here",
                   "`merge` reads it again, so run it where the same files are");
}

}  // namespace steel_sweep
