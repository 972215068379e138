#include "lib/study/checkpoint/run_stream.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/check/check.h"
#include "lib/study/run/cost_model.h"
#include "lib/study/sweep/references.h"

namespace steel_sweep {
namespace {

// Runs are dealt to the shards round-robin in blocks. A block fills a SIMD pack if the sweep is
// large enough to keep the shards balanced.
bool is_in_shard(std::size_t run, std::size_t run_count, const Shard& shard) {
  const std::size_t block =
      std::clamp<std::size_t>(run_count / (8 * shard.count), 1, kernels::kMaxLanes);
  return run / block % shard.count == shard.index;
}

}  // namespace

RunStream::RunStream(Sweep sweep, const Names& overrides, const Catalog& catalog,
                     std::size_t most_held)
    : sweep_(std::move(sweep)),
      catalog_(&catalog),
      chunk_length_(std::min<std::size_t>(most_held, 4096)) {
  RunSource source(sweep_, overrides, catalog);
  held_ = source.next(source.points() <= most_held ? most_held : chunk_length_);
  take_in(held_);
  is_whole_ = source.is_finished();
  while (!source.is_finished()) take_in(source.next(chunk_length_));
  std::vector<Run> samples = std::move(outline_.runs);
  outline_ = source.outline();
  outline_.runs = std::move(samples);
  gather_references(reference_names(outline_.runs));
  if (is_whole_) return;
  // Only a streamed sweep's outline is checked here. Any other is checked with its single chunk.
  const Names notes = outline_.notes;
  add_checks(outline_);
  outline_.notes = notes;
}

void RunStream::keep_only(const Names& wanted) {
  std::vector<Run> kept;
  Names labels;
  for_each_run([&](const Run& run) {
    if (contains(wanted, run.id) || contains(wanted, run.label)) kept.push_back(run);
    if (labels.size() < 20) labels.push_back(run.label);
  });
  for (const std::string& name : wanted) {
    if (std::ranges::count(kept, name, &Run::id) + std::ranges::count(kept, name, &Run::label) == 0)
      throw InputError({}, fmt::format("no run has the id or label `{}`", name),
                       suggest(name, labels) + "; an id changes with its scene and settings");
  }
  outline_.notes.push_back(fmt::format(
      "--only keeps {} of {} runs, and the gate judges those alone", kept.size(), run_count_));
  outline_.only = wanted;
  held_ = std::move(kept);
  run_count_ = held_.size();
  is_whole_ = true;
}

void RunStream::keep_world(int world) {
  std::vector<Run> kept;
  for_each_run([&](const Run& run) {
    Run& alone = kept.emplace_back(run);
    alone.worlds = 1;
    alone.first_world = world;
    alone.settings.set("worlds", 1LL);
    alone.settings.set("first_world", static_cast<long long>(world));
  });
  outline_.notes.push_back(
      fmt::format("--world keeps world {} of each run, and the gate judges that alone", world));
  outline_.cost.reset();
  held_ = std::move(kept);
  is_whole_ = true;
}

void RunStream::for_each_run(const std::function<void(const Run&)>& visit) const {
  if (is_whole_) {
    std::ranges::for_each(held_, visit);
    return;
  }
  for (RunSource source(sweep_, outline_.overrides, *catalog_); !source.is_finished();)
    std::ranges::for_each(source.next(chunk_length_), visit);
}

void RunStream::take_in(const std::vector<Run>& runs) {
  run_count_ += runs.size();
  for (const Run& run : runs) {
    const auto is_alike = [&](const Run& sample) {
      return sample.variant == run.variant && sample.solver == run.solver;
    };
    const std::size_t recent = std::min<std::size_t>(outline_.runs.size(), 32);
    if (std::none_of(outline_.runs.rbegin(),
                     outline_.runs.rbegin() + static_cast<std::ptrdiff_t>(recent), is_alike))
      outline_.runs.push_back(run);
  }
}

void RunStream::gather_references(const Names& names) {
  if (names.empty()) return;
  for_each_run([&](const Run& run) { offer_as_reference(run, names, references_); });
  for_each_run([&](const Run& run) { find_reference(run, references_); });
}

void RunStream::prepare(Plan& chunk, std::size_t first, const Shard& shard) {
  const Names names = reference_names(outline_.runs);
  std::vector<Run> in_shard;
  for (Run& run : chunk.runs) {
    if (!is_in_shard(first++, run_count_, shard)) continue;
    link_reference(run, names, references_);
    in_shard.push_back(std::move(run));
  }
  chunk.runs = std::move(in_shard);
  add_checks(chunk);
  add_modelled_costs(chunk.runs);
}

void RunStream::for_each_chunk(const Shard& shard, const Visit& visit) {
  Plan chunk = outline_;
  if (is_whole_) {
    chunk.runs = std::move(held_);
    prepare(chunk, 0, shard);
    return visit(chunk);
  }
  held_ = {};
  std::size_t first = 0;
  for (RunSource source(sweep_, outline_.overrides, *catalog_); !source.is_finished();) {
    chunk.runs = source.next(chunk_length_);
    chunk.notes = outline_.notes;
    const std::size_t length = chunk.runs.size();
    prepare(chunk, first, shard);
    first += length;
    visit(chunk);
  }
}

}  // namespace steel_sweep
