#include "lib/study/checkpoint/previous.h"

#include <fmt/core.h>

#include <fstream>

#include "lib/io/files/digest.h"
#include "lib/io/files/stored_json.h"
#include "lib/study/checkpoint/journal.h"
#include "lib/study/checkpoint/result_writer.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

// Identifies the sweep, shard and --only selection that a folder's results came from.
struct Origin {
  fs::path sweep;  // The file's name and its parent folder's, which survive a change of directory.
  Shard shard;
  Names only;

  bool is_whole() const { return shard.count == 1 && only.empty(); }

  std::string words() const {
    std::string text = "`" + sweep.string() + "`";
    if (shard.count > 1) text += fmt::format(" shard {}/{}", shard.index, shard.count);
    return only.empty() ? text : text + " --only " + join(only, ", ");
  }

  std::string folder_name() const {
    return fmt::format("{}-{}", sweep.stem().string().substr(0, 64),
                       sha256_hex(words()).substr(0, 6));
  }
};

fs::path short_name(const fs::path& directory, const std::string& file) {
  const fs::path whole = (directory / file).lexically_normal();
  return whole.parent_path().filename() / whole.filename();
}

struct FinishedResults {
  Origin origin;
  std::string summary;  // All of results.json but its runs.
};

// Each run has its own line in results.json, so the runs are skipped without being held in memory.
std::optional<FinishedResults> finished_results_in(const fs::path& folder) {
  std::ifstream stream(folder / "results.json", std::ios::binary);
  std::string summary;
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(R"(  {"id":)")) summary += line;
  }
  const Stored json = Stored::parse(summary, nullptr, false);
  if (!json.is_object()) return std::nullopt;
  const std::optional<JournalHeading> heading = JournalReader(folder / kJournalName).heading();
  return read_stored(
      summary, place_named((folder / "results.json").string()), "move it away",
      [&](const Stored& results) -> std::optional<FinishedResults> {
        Origin origin = {short_name(heading ? fs::path(heading->directory) : fs::current_path(),
                                    results.at("inputs").at(0).at("path")),
                         {},
                         results.value("only", Names())};
        if (results.contains("shard"))
          origin.shard = {results["shard"].at("index"), results["shard"].at("count")};
        const bool is_finished_shard = origin.shard.count > 1 && heading && heading->is_finished;
        if (!results.value("complete", true) && !is_finished_shard) return std::nullopt;
        return FinishedResults{origin, summary};
      });
}

void copy_results(const fs::path& source, const fs::path& target) {
  Names names = result_file_names();
  names.insert(names.end(), {kReplayName, kJournalName});
  OutputFolder(target).replace_with_copies(source, names);
}

}  // namespace

std::optional<std::string> keep_previous_results(const OutputFolder& folder, const Plan& outline,
                                                 const Shard& shard) {
  const std::optional<FinishedResults> present = finished_results_in(folder.path());
  if (!present) return std::nullopt;
  const fs::path previous = folder.path() / kPreviousFolder;
  const std::optional<FinishedResults> earlier = finished_results_in(previous);
  const bool stays_apart = earlier && earlier->origin.is_whole() && !present->origin.is_whole();
  const fs::path target = stays_apart ? previous / present->origin.folder_name() : previous;
  // A sweep that was killed has copied the results already, and begun a journal of its own since.
  const std::optional<FinishedResults> copied = stays_apart ? finished_results_in(target) : earlier;
  const std::optional<JournalHeading> heading =
      JournalReader(folder.path() / kJournalName).heading();
  if (copied && copied->summary == present->summary && heading && !heading->is_finished)
    return std::nullopt;
  if (!stays_apart && earlier && earlier->origin.words() != present->origin.words())
    copy_results(previous, previous / earlier->origin.folder_name());
  copy_results(folder.path(), target);
  const Origin next = {short_name(fs::current_path(), outline.inputs[0].path), shard, outline.only};
  if (next.words() == present->origin.words()) return std::nullopt;
  return fmt::format("`{}` had the results of {}; they are kept in `{}`", folder.path().string(),
                     present->origin.words(), target.string());
}

}  // namespace steel_sweep
