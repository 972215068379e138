#include "lib/study/checkpoint/journal.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "lib/base/version.h"
#include "lib/io/files/digest.h"
#include "lib/io/files/stored_json.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

constexpr int kJournalFormat = 1;
constexpr std::string_view kCheckStart = R"(,"check":")";
constexpr std::size_t kCheckDigits = 8;

// Hashes all that decides a run's result. Limits are left out, since a recalled run is judged anew.
std::string key_of(const Run& run) {
  std::string identity = fmt::format("{}\n{}\n{}", solver_version(), run.compiled->fingerprint,
                                     run.compiled->metrics_fingerprint);
  for (const auto& [name, value] : run.settings.entries())
    identity += fmt::format("\n{}={}", name, to_text(value));
  for (const auto& [package, version] : run.solver->versions)
    identity += fmt::format("\n{} {}", package, version);
  identity += fmt::format("\n{}\n{}\n", join(run.automatic, " "), join(run.allowed, " "));
  identity += run.compiled->data_fingerprint;
  // Which worlds fail cannot be told again from the figures.
  for (const Limit& limit : run.limits) {
    if (lists_worlds(run))
      identity += fmt::format("\n{} {} {}", limit.metric, limit.min.value_or(kMissing),
                              limit.max.value_or(kMissing));
  }
  identity += run.solver->gpu + (run.reference ? key_of(*run.reference) : "");
  return sha256_hex(identity).substr(0, 32);
}

std::uint64_t first_digits(std::string_view key) {
  std::uint64_t number = 0;
  std::from_chars(key.data(), key.data() + std::min<std::size_t>(key.size(), 16), number, 16);
  return number;
}

// Returns the JSON as one line, whose last member is a checksum of the text before it.
std::string sealed(const Stored& json) {
  std::string line = json.dump(-1, ' ', false, Stored::error_handler_t::replace);
  line.pop_back();
  return fmt::format("{}{}{}\"}}\n", line, kCheckStart, sha256_hex(line).substr(0, kCheckDigits));
}

bool is_sealed(std::string_view line) {
  const std::size_t end = line.rfind(kCheckStart);
  return end != std::string::npos &&
         trim(line.substr(end + kCheckStart.size())) ==
             sha256_hex(line.substr(0, end)).substr(0, kCheckDigits) + "\"}";
}

// A non-finite value is stored as text, since JSON has no NaN or infinity.
Stored stored_number(double value) {
  return std::isfinite(value) ? Stored(value) : Stored(fmt::format("{}", value));
}

double number_from(const Stored& value) {
  if (!value.is_string()) return value.get<double>();
  if (value != "inf" && value != "-inf") return kMissing;
  return (value == "inf" ? 1 : -1) * std::numeric_limits<double>::infinity();
}

Stored line_for(const Run& run, const RunResult& result) {
  Stored figures = Stored::array();
  for (const auto& [mean, min, max, least, greatest] : result.figures) {
    Stored& numbers = figures.emplace_back(
        Stored::array({stored_number(mean), stored_number(min), stored_number(max)}));
    if (!std::isnan(mean) && (least != min || greatest != max))
      numbers.insert(numbers.end(), {least, greatest});
  }
  Stored json = {{"key", key_of(run)},
                 {"label", run.label},
                 {"status", name_of(result.diagnosis.status)},
                 {"figures", figures}};
  if (!result.diagnosis.message.empty()) json["message"] = result.diagnosis.message;
  if (!result.warnings.empty()) json["warnings"] = result.warnings;
  if (result.watermarks != Watermarks{}) json["watermarks"] = result.watermarks;
  if (!result.grown_capacities.empty()) json["grown_capacities"] = result.grown_capacities;
  if (const std::optional<WorldTally>& tally = result.tally) {
    json["worlds"] = {
        {"passed", tally->passed}, {"failed", tally->failed}, {"listed", Stored::array()}};
    for (const auto& [world, reason] : tally->first_failures)
      json["worlds"]["listed"].push_back({world, reason});
  }
  return json;
}

std::optional<RunResult> result_in(const Stored& json, const Run& run) {
  RunResult result;
  result.diagnosis = {Status::kError, json.value("message", "")};
  for (const Status status :
       {Status::kOk, Status::kDiverged, Status::kOverflow, Status::kInvalid}) {
    if (json.at("status") == name_of(status)) result.diagnosis.status = status;
  }
  for (const Stored& figure : json.at("figures")) {
    const std::size_t extremes = figure.size() > 3 ? 3 : 1;
    result.figures.push_back({number_from(figure.at(0)), number_from(figure.at(1)),
                              number_from(figure.at(2)), number_from(figure.at(extremes)),
                              number_from(figure.at(extremes + 1))});
  }
  result.grown_capacities = json.value("grown_capacities", result.grown_capacities);
  if (result.figures.size() != run.metrics().size()) return std::nullopt;
  result.warnings = json.value("warnings", Names());
  if (json.contains("worlds")) {
    const Stored& worlds = json["worlds"];
    const auto count = [](const Stored& number) { return static_cast<int>(whole_number(number)); };
    WorldTally& tally =
        result.tally.emplace(WorldTally{count(worlds.at("passed")), count(worlds.at("failed"))});
    for (const Stored& failure : worlds.at("listed"))
      tally.first_failures.push_back({count(failure.at(0)), failure.at(1)});
  }
  result.watermarks = json.value("watermarks", Watermarks{});
  hold_to_limits(run, result);
  return result;
}

JournalHeading heading_in(const Stored& json, const SourceLocation& place) {
  check_format(json, kJournalFormat, place);
  JournalHeading heading = {json.at("solver_version"),
                            json.at("directory"),
                            {},
                            json.at("overrides"),
                            {static_cast<std::size_t>(whole_number(json.at("shard").at(0))),
                             static_cast<std::size_t>(whole_number(json.at("shard").at(1)))}};
  for (const Stored& input : json.at("inputs"))
    heading.inputs.push_back({input.at("path"), input.at("sha256")});
  heading.allowed = json.value("allow", Names());
  if (json.contains("import_options"))
    read_import_options(parse_yaml(kJournalName, json["import_options"].dump()), "",
                        heading.import_options);
  if (heading.inputs.empty() || heading.shard.index >= heading.shard.count)
    throw InputError(place, "its heading names no sweep or shard",
                     "remove it, and run the sweep again");
  return heading;
}

Stored line_for(const JournalHeading& heading) {
  Stored json = {{"format", kJournalFormat},
                 {"program", kProgramName},
                 {"solver_version", heading.solver_version},
                 {"directory", heading.directory},
                 {"inputs", Stored::array()},
                 {"overrides", heading.overrides},
                 {"shard", {heading.shard.index, heading.shard.count}}};
  for (const InputFile& input : heading.inputs)
    json["inputs"].push_back({{"path", input.path}, {"sha256", input.sha256}});
  if (!heading.allowed.empty()) json["allow"] = heading.allowed;
  const auto& [roots, repair, floating, keyframe, tree] = heading.import_options;
  if (!roots.empty()) json["import_options"]["package_path"] = roots;
  if (repair) json["import_options"]["repair"] = true;
  if (floating) json["import_options"]["floating"] = *floating;
  if (!keyframe.empty()) json["import_options"]["keyframe"] = keyframe;
  return json;
}

}  // namespace

std::string solver_version() { return fmt::format("{} {}", kVersion, kPhysicsHash); }

JournalHeading heading_of(const Plan& outline, const Shard& shard) {
  std::error_code error;
  return {solver_version(),
          std::filesystem::current_path(error).string(),
          outline.inputs,
          outline.overrides,
          shard,
          outline.allowed,
          outline.import_options};
}

std::string difference_between(const JournalHeading& a, const JournalHeading& b) {
  if (a.shard.count != b.shard.count)
    return fmt::format("it is one of {} shards, not of {}", b.shard.count, a.shard.count);
  if (!std::ranges::equal(a.inputs, b.inputs, {}, &InputFile::sha256, &InputFile::sha256))
    return "its sweep or scene files were different";
  if (a.overrides != b.overrides) return "it had other --set flags";
  if (a.allowed != b.allowed) return "it had other --allow flags";
  const auto model_of = [](const ImportOptions& options) {
    return std::tuple(options.floating, options.keyframe, options.repair);
  };
  if (model_of(a.import_options) != model_of(b.import_options))
    return "it had other --floating, --keyframe or --repair flags";
  return a.solver_version == b.solver_version ? "" : "another version of steel-sweep ran it";
}

JournalReader::JournalReader(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
  const SourceLocation place = place_named(file.string());
  std::streamoff offset = 0;
  for (std::string line; std::getline(stream_, line); offset += std::ssize(line) + 1) {
    if (line.starts_with(kRunStart)) {
      if (!is_sealed(line)) continue;
      places_.emplace_back(first_digits(line.substr(kRunStart.size())), offset);
      has_errors_ = has_errors_ || line.find(R"(,"status":"error")") != std::string::npos;
    } else if (line.starts_with(R"({"finished")")) {
      if (heading_ && is_sealed(line)) heading_->is_finished = true;
    } else if (line.starts_with(R"({"format")") && trim(line).ends_with("\"}")) {
      heading_ = read_stored(line, place, "remove it, and run the sweep again",
                             [&](const Stored& json) { return heading_in(json, place); });
      // Checked after the format, since a newer format may use another checksum.
      if (!is_sealed(line)) heading_.reset();
    }
  }
  std::ranges::sort(places_);
}

// If the journal has several lines for the run, the latest wins.
std::optional<RunResult> JournalReader::find(const Run& run) {
  if (places_.empty()) return std::nullopt;
  const std::string key = key_of(run);
  const auto after = std::ranges::upper_bound(places_, first_digits(key), {},
                                              &decltype(places_)::value_type::first);
  if (after == places_.begin() || std::prev(after)->first != first_digits(key)) return std::nullopt;
  std::string line;
  stream_.clear();
  std::getline(stream_.seekg(std::prev(after)->second), line);
  return read_stored(line, place_named(kJournalName), "remove it, and run the sweep again",
                     [&](const Stored& json) {
                       return json.at("key") == key ? result_in(json, run) : std::nullopt;
                     });
}

Journal::Journal(const std::filesystem::path& file, const Plan& outline, const Shard& shard,
                 Mode mode, std::vector<JournalReader> shards)
    : mode_(mode), sources_(std::move(shards)) {
  JournalReader old(file);
  const std::optional<JournalHeading>& heading = old.heading();
  const bool appends = heading && (mode == Mode::kResume || !heading->is_finished);
  if (mode == Mode::kResume) sources_.push_back(std::move(old));
  // The newline keeps a half-written last line from merging with the new heading.
  file_.emplace(file, appends ? OpenFile::kAppend : OpenFile::kReplace);
  file_->write((appends ? "\n" : "") + sealed(line_for(heading_of(outline, shard))));
  file_->flush();
}

std::optional<RunResult> Journal::recall(const Run& run) {
  for (JournalReader& source : sources_) {
    std::optional<RunResult> result = source.find(run);
    // An engine's failure may not recur.
    if (!result || (mode_ == Mode::kResume && result->diagnosis.status == Status::kError)) continue;
    if (mode_ == Mode::kMerge) file_->write(sealed(line_for(run, *result)));
    ++recalled_;
    return latest_[run.id] = *result;
  }
  if (mode_ != Mode::kMerge) return std::nullopt;
  throw InputError(
      {}, fmt::format("no shard has the run `{}`", run.label),
      "a journal is damaged or an engine differs here; run the shards again with --resume");
}

void Journal::keep(const Run& run, const RunResult& result) {
  constexpr double kSyncSeconds = 5;  // At most this much is lost if the machine itself stops.
  const std::string line = sealed(line_for(run, result));
  const std::lock_guard lock(mutex_);
  latest_[run.id] = {result.diagnosis,         result.figures,          result.watermarks,
                     result.broken_limits,     result.wall_seconds,     {},
                     result.warnings,          result.grown_capacities, result.tally,
                     result.controller_seconds};
  file_->write(line);
  file_->flush();
  if (since_synced_.seconds() < kSyncSeconds) return;
  file_->sync();
  since_synced_ = {};
}

std::map<std::string, RunResult> Journal::take_latest() { return std::exchange(latest_, {}); }

void Journal::finish() {
  file_->write(sealed({{"finished", true}}));
  file_->close();
}

}  // namespace steel_sweep
