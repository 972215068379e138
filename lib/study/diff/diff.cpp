#include "lib/study/diff/diff.h"

#include <fmt/core.h>

#include "lib/io/yaml/write_yaml.h"
#include "lib/study/check/mechanics.h"
#include "lib/study/diff/model_pair.h"
#include "lib/study/sweep/own_file.h"

namespace steel_sweep {
namespace {

// Smaller changes come from the digits that a format keeps.
constexpr double kLeastShareShown = 1e-4;

// Returns how badly an alignment lays the old segment and its child joints over the new.
double misfit_of(const SegmentPair& pair) {
  ModelChanges changes;
  diff_mass(pair, changes);
  diff_axis(pair, changes);
  diff_shapes(pair, changes);
  for (const int child : pair.old.children) {
    if (const int other = at(pair.models.matches, child); other != kNoSegment)
      diff_axis({pair.models, at(pair.models.before.segments, child),
                 at(pair.models.after.segments, other), pair.alignment},
                changes);
  }
  double misfit = 0;
  for (const ModelChange& change : changes) misfit += std::min(change.share, 1.0);
  return misfit;
}

// Either the segment has stayed put on its parent, and the file merely gives it another frame, or
// it has moved with its frame. The reading that leaves fewer differences is taken.
Transform alignment_of(const SegmentPair& in_place) {
  const Transform with_frame = in_place.now.frame * inverse(in_place.old.frame);
  return misfit_of({in_place.models, in_place.old, in_place.now, with_frame}) + kLeastShareShown <
                 misfit_of(in_place)
             ? with_frame
             : in_place.alignment;
}

void diff_structure(const SegmentPair& pair, ModelChanges& changes) {
  const ChangeWriter writer(changes, pair.now.joint_or_link(), pair.now.joint_place);
  writer.text(ChangeKind::kStructure, pair.now.is_root() ? "the body" : "the joint",
              name_of(pair.old.type), name_of(pair.now.type));
  if (pair.old.is_root() || pair.now.is_root()) return;
  if (pair.old.joint != pair.now.joint)
    writer.add(ChangeKind::kStructure, fmt::format("the joint was named `{}`", pair.old.joint));
  if (at(pair.models.matches, pair.old.parent) != pair.now.parent)
    writer.add(ChangeKind::kStructure,
               fmt::format("the joint hangs from `{}`, and not from `{}`",
                           at(pair.models.after.segments, pair.now.parent).link_or_joint(),
                           at(pair.models.before.segments, pair.old.parent).link_or_joint()));
}

void diff_placement(const SegmentPair& pair, const Transform& in_place, ModelChanges& changes) {
  const Vector& pivot = pair.old.axis.point;
  const double distance = length(pair.alignment * pivot - in_place * pivot);
  const double angle = angle_between(in_place.rotation, pair.alignment.rotation);
  const ChangeWriter writer(changes, pair.now.joint_or_link(), pair.now.joint_place);
  if (pair.old.is_root())
    return add_motion(writer, ChangeKind::kStart, "its place in the world", distance, angle,
                      pair.old.size);
  add_motion(writer, ChangeKind::kFrames, "the joint, with all that hangs from it,", distance,
             angle, std::min(pair.old.size, at(pair.models.before.segments, pair.old.parent).size));
}

void add_unmatched(const Segment& segment, const char* verb, const SourceLocation& place,
                   ModelChanges& changes) {
  if (segment.type == Segment::Type::kFixed && segment.links.empty() && segment.shapes.empty())
    return;
  ChangeWriter(changes, segment.joint_or_link(), place)
      .add(ChangeKind::kStructure,
           fmt::format("this {} {} is {}, with {} kg", name_of(segment.type),
                       segment.is_root() ? "body" : "joint", verb,
                       format_rounded(segment.mass.mass)));
}

// Also fills in the alignments and the shapes' matches.
void diff_segments(ModelPair& models, ModelChanges& changes) {
  std::vector<bool> is_matched(models.after.segments.size());
  models.shape_matches.assign(models.before.model->shapes.size(), -1);
  if (models.before.model->ground() != nullptr && models.after.model->ground() != nullptr)
    models.shape_matches[0] = 0;
  for (const Segment& old : models.before.segments) {
    const int match = models.matches[models.alignments.size()];
    const Transform in_place = old.is_root() ? Transform() : at(models.alignments, old.parent);
    if (match == kNoSegment) {
      models.alignments.push_back(in_place);
      add_unmatched(old, "removed", {}, changes);
      continue;
    }
    is_matched[static_cast<std::size_t>(match)] = true;
    SegmentPair pair = {models, old, at(models.after.segments, match), in_place};
    models.alignments.push_back(pair.alignment = alignment_of(pair));
    diff_placement(pair, in_place, changes);
    for (const auto compare : {diff_structure, diff_mass, diff_fixed_links, diff_axis, diff_joint})
      compare(pair, changes);
    for (const auto& [shape, other] : diff_shapes(pair, changes))
      models.shape_matches[shape] = static_cast<int>(other);
  }
  for (std::size_t index = 0; index < is_matched.size(); ++index) {
    const Segment& now = models.after.segments[index];
    if (!is_matched[index]) add_unmatched(now, "new", now.joint_place, changes);
  }
}

void diff_surroundings(const Run& before, const Run& after, ModelChanges& changes) {
  const ChangeWriter world(changes, "world", {});
  const auto gravity_of = [](const Run& run) {
    return yaml_flow(vector_node(run.model().gravity));
  };
  const Vector& gravity = before.model().gravity;
  if (gravity != after.model().gravity)
    world.add(ChangeKind::kWorld,
              fmt::format("gravity goes from {} to {}", gravity_of(before), gravity_of(after)),
              length(after.model().gravity - gravity) / length(gravity));
  for (const char* key : {"solver_defaults", "friction_combine", "cloth"}) {
    const auto text_of = [&](const Run& run) {
      const Node* node = run.compiled->document->find(key);
      return node != nullptr ? yaml_flow(*node) : "none";
    };
    world.text(ChangeKind::kWorld, ChangeWriter::as_code(key), text_of(before), text_of(after));
  }
  const ModelShape* old = before.model().ground();
  const ModelShape* now = after.model().ground();
  const ChangeWriter ground(changes, "ground", {});
  if (old != nullptr && now != nullptr)
    return diff_material(old->material, now->material, ChangeKind::kWorld, ground);
  if (old != now) ground.add(ChangeKind::kWorld, now != nullptr ? "it is new" : "it is removed");
}

// What an import leaves out may have changed too, so it cannot pass for the same.
void add_dropped_parts(const Run& run, ModelChanges& changes) {
  const Node* dropped = run.compiled->document->find("dropped");
  if (dropped == nullptr) return;
  for (const Node& line : dropped->items)
    ChangeWriter(changes, run.compiled->scene_name, line.place)
        .add(ChangeKind::kDropped, "this cannot be compared: " + line.text);
}

std::vector<JointLoad> loads_of(const Run& run) {
  const Mechanics mechanics = analyse(run);
  std::vector<JointLoad> loads(run.model().dofs.size());
  for (const JointFigures& joint : mechanics.joints) {
    constexpr double kRounding = 1e-9;  // N or N·m
    loads[joint.dof] = {joint.effective_inertia,
                        std::abs(joint.gravity_force) < kRounding ? 0 : joint.gravity_force,
                        kMissing, run.model().dofs[joint.dof].effort_limit};
  }
  for (const SpringFigures& spring : mechanics.springs) {
    if (spring.is_drive && spring.stiffness > 0)
      loads[spring.dof].omega_n_dt = spring.omega_n() * lag_of(run, spring);
  }
  return loads;
}

std::vector<JointEffect> effects_on_joints(const Run& before, const Run& after,
                                           const ModelPair& models) {
  constexpr double kLeastEffect = 0.01;
  const std::vector<JointLoad> old = loads_of(before);
  const std::vector<JointLoad> now = loads_of(after);
  // A load near zero is measured against the greatest, since any change is a vast share of it.
  double least_load = 1e-6;
  for (const JointLoad& load : old)
    least_load = std::fmax(least_load, std::abs(load.gravity_force) / 100);
  const auto size_of = [&](const JointEffect& effect) {
    const JointLoad& a = effect.before;
    const JointLoad& b = effect.after;
    return std::fmax(std::fmax(share_of_change(a.effective_inertia, b.effective_inertia),
                               share_of_change(a.omega_n_dt, b.omega_n_dt)),
                     std::abs(b.gravity_force - a.gravity_force) /
                         std::max(std::abs(a.gravity_force), least_load));
  };
  std::vector<JointEffect> effects;
  for (std::size_t index = 0; index < models.matches.size(); ++index) {
    const Segment& from = models.before.segments[index];
    if (from.is_root() || models.matches[index] == kNoSegment) continue;
    const Segment& to = at(models.after.segments, models.matches[index]);
    if (to.type != from.type) continue;
    JointEffect effect = {to.joint, to.type != Segment::Type::kSlide, at(old, from.dof),
                          at(now, to.dof)};
    if (size_of(effect) > kLeastEffect) effects.push_back(std::move(effect));
  }
  std::ranges::stable_sort(effects, std::greater<>(), size_of);
  return effects;
}

// Drops what is not compared or is mere rounding, and joins the subjects that share a change.
ModelChanges judged_changes(ModelChanges found, const DiffRequest& request, const Names& compared) {
  ModelChanges changes;
  std::map<std::pair<std::string, bool>, std::size_t> places;
  for (ModelChange& change : found) {
    const std::string& kind = name_of(change.kind);
    const double tolerance = request.tolerances.at(request.tolerances.contains(kind) ? kind : "");
    constexpr double kRounding = 1e-9;
    change.fails = !change.is_of_format && !(change.share <= tolerance + kRounding);
    if (!contains(compared, kind) || (!change.fails && change.share < kLeastShareShown)) continue;
    const auto [place, is_new] = places.try_emplace({change.words, change.fails}, changes.size());
    if (is_new) {
      changes.push_back(std::move(change));
      continue;
    }
    ModelChange& first = changes[place->second];
    first.share = std::max(first.share, change.share);
    if (first.subjects.back() != change.subjects[0]) first.subjects.push_back(change.subjects[0]);
  }
  std::ranges::stable_sort(
      changes, {}, [](const ModelChange& change) { return std::pair(!change.fails, change.kind); });
  return changes;
}

Names kinds_to_compare(const DiffRequest& request, bool same_format) {
  Names named = request.ignored;
  for (const auto& entry : request.tolerances) {
    if (!entry.first.empty()) named.push_back(entry.first);
  }
  for (const std::string& kind : named) {
    if (!contains(change_kind_names(), kind))
      throw InputError({}, fmt::format("`{}` is no kind of change", kind),
                       suggest(kind, change_kind_names()));
  }
  // A URDF has no start and no world, and the other formats make up their own.
  const Names left_out = concatenate(
      request.ignored,
      same_format ? Names() : Names{name_of(ChangeKind::kStart), name_of(ChangeKind::kWorld)});
  Names kinds = change_kind_names();
  std::erase_if(kinds, [&](const std::string& kind) { return contains(left_out, kind); });
  return kinds;
}

// A fixed base counts only if both models have one, since MuJoCo merges it into the world.
double mass_of_links(const SegmentedModel& own, const SegmentedModel& other) {
  const bool lacks_base = other.segments[0].links.empty() && !has_floating_base(*other.model);
  double mass = 0;
  for (const Segment& segment : std::span(own.segments).subspan(lacks_base ? 1 : 0))
    mass += segment.mass.mass;
  return mass;
}

}  // namespace

bool has_floating_base(const Model& model) {
  return std::ranges::any_of(
      model.bodies, [](const ModelBody& body) { return body.info.role == Role::kFloatingRoot; });
}

ModelDiff diff_models(const Run& before, const Run& after, const DiffRequest& request,
                      bool same_files) {
  const bool same_format = format_of(before) == format_of(after);
  const Names compared = kinds_to_compare(request, same_format);
  ModelPair models = {segments_of(before.model()),
                      segments_of(after.model()),
                      {},
                      is_mjcf(before) != is_mjcf(after),
                      same_format};
  models.matches = match_segments(models.before, models.after);
  ModelChanges found;
  diff_segments(models, found);
  diff_contacts(models, found);
  diff_couplings(models, found);
  diff_surroundings(before, after, found);
  if (!same_files) {
    add_dropped_parts(before, found);
    add_dropped_parts(after, found);
  }
  return {judged_changes(std::move(found), request, compared),
          effects_on_joints(before, after, models), mass_of_links(models.before, models.after),
          mass_of_links(models.after, models.before), compared};
}

}  // namespace steel_sweep
