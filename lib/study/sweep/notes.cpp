#include "lib/study/sweep/notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lib/io/yaml/read_values.h"
#include "lib/model/softness.h"
#include "lib/study/sweep/features.h"
#include "lib/study/sweep/limits.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {
namespace {

void note_empty_windows(const Run& run, Names& notes) {
  for (const Metric& metric : run.metrics()) {
    const measure::Window window = window_of(metric, run);
    if (window.first_step <= window.last_step) continue;
    notes.push_back(
        fmt::format("{}: no sample of a run lies in the window of `{}`, so it has no figure there",
                    describe(metric.place), metric.name));
  }
}

void note_surprises(const Run& run, Names& notes) {
  const double wanted = run.settings.number("duration");
  if (std::abs(run.clock.steps * run.clock.dt - wanted) > 0.05 * wanted) {
    notes.emplace_back(
        "a run lasts whole samples and steps, which here is over 5% off its `duration`; raise "
        "`sample_hz` or shorten the step");
  }
  const Value* relaxation = run.settings.find("relaxation");
  if (relaxation != nullptr && std::abs(run.settings.number("relaxation") - 1) >= 1) {
    notes.emplace_back("Gauss-Seidel converges only for a `relaxation` between 0 and 2");
  }
  for (const Metric& metric : run.metrics()) {
    if (metric.reduce != Reduce::kApex || metric.rest_z) continue;
    notes.push_back(
        fmt::format("{}: without `rest_z`, `{}` is measured from the height of the drop",
                    describe(metric.place), metric.name));
  }
}

void note_shadowed_materials(const Node& scene, const Assignments& assignments, Names& notes) {
  constexpr std::string_view kPrefix = "material.";
  for (const Node* assignment : assignments) {
    if (!assignment->key.starts_with(kPrefix)) continue;
    const std::string key = assignment->key.substr(kPrefix.size());
    const Names owners = bodies_with_own(scene, key);
    if (owners.empty()) continue;
    notes.push_back(
        fmt::format("{0}: `material.{1}` is only a default, and the scene gives {2} a value; "
                    "`bodies.*.{1}` and `ground.{1}` override that too",
                    describe(assignment->key_place), key, join(owners, ", ")));
  }
}

void note_replaced_settings(const Run& run, const Assignments& assignments, Names& notes) {
  if (!run.compiled->random) return;
  for (const Distribution& drawn : run.compiled->random->distributions) {
    for (const Node* assignment : assignments) {
      const std::string& key = assignment->key;
      const bool is_of_surface = drawn.key.starts_with("material.") &&
                                 !key.starts_with("joints.") && !key.starts_with("params.") &&
                                 key.ends_with(drawn.key.substr(drawn.key.find('.')));
      if (!drawn.is_relative() && (matches(key, drawn.key) || is_of_surface))
        notes.push_back(
            fmt::format("{}: `{}` holds only in world 0, since `randomize` replaces `{}`; `scale` "
                        "or `add` would start from it",
                        describe(assignment->key_place), key, drawn.key));
    }
  }
}

void note_idle_settings(const Run& run, Names& notes) {
  for (std::string& line : describe_ignored_features(run)) notes.push_back(std::move(line));
  const auto is_mesh = [](const ModelShape& shape) {
    return shape.mesh && shape.mesh->given_triangles > 0;
  };
  if (const Value* form = run.settings.find("collide_as");
      form != nullptr && *form != Value("hydroelastic") &&
      std::ranges::none_of(run.model().shapes, is_mesh))
    notes.emplace_back(
        "`collide_as` has no effect, since the scene has no `mesh`; an MJCF's meshes are always "
        "hulls");
  const auto is_too_short = [&](const SoftParameters& softness) {
    return softness.time_constant > 0 && softness.time_constant < 2 * run.clock.dt;
  };
  if (run.solver->is_mujoco && !run.settings.is_on("disable.refsafe") &&
      std::ranges::any_of(given_softnesses(run.model()), is_too_short))
    notes.emplace_back(
        "a time constant in `solref` is shorter than two steps, and so counts as two; shorten the "
        "step to make it act");
  const bool is_as_written = run.worlds == 1 && run.first_world == 0;
  if (is_as_written && run.compiled->random)
    notes.emplace_back("`randomize` leaves the first world as it is, so it needs `worlds` above 1");
  if (is_as_written && (run.jitter.xy > 0 || run.jitter.yaw > 0)) {
    notes.emplace_back("jitter leaves the first world as it is, so it needs `worlds` above 1");
  }
}

}  // namespace

void add_notes(const Run& run, const Node& scene, const Assignments& assignments, Names& notes) {
  Names found;
  if (const Node* scene_notes = scene.find("notes")) {
    for (const Node* note : one_or_many(*scene_notes)) found.push_back(read_text(*note));
  }
  note_empty_windows(run, found);
  note_shadowed_materials(scene, assignments, found);
  note_replaced_settings(run, assignments, found);
  note_idle_settings(run, found);
  note_surprises(run, found);
  std::set<std::string> known(notes.begin(), notes.end());
  for (std::string& note : found) {
    if (known.insert(note).second) notes.push_back(std::move(note));
  }
}

}  // namespace steel_sweep
