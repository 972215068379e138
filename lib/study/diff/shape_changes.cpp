// What differs in two models' collision shapes, their materials, and what they collide with.
#include <fmt/core.h>

#include "lib/model/solids.h"
#include "lib/sim/contact_query.h"
#include "lib/study/check/shapes.h"
#include "lib/study/diff/model_pair.h"

namespace steel_sweep {
namespace {

// What tells a shape from another, however its own axes and origin were chosen.
struct Outline {
  std::size_t shape;
  std::vector<double> supports;  // m, its reach toward each face, edge and corner of a cube
  Vector centre;                 // m, of its volume
  double volume;                 // m³
  double radius;                 // m
  double deviation;              // m, of what a mesh collides as from the mesh
};

// Of a mesh that collides as its hull only the hull counts, and that is all that an MJCF keeps.
bool is_hull(const ShapeSpec& shape) { return shape.mesh && shape.mesh->form == CollideAs::kHull; }

SolidMass colliding_solid(const ShapeSpec& shape) {
  return is_hull(shape) ? mass_of(*shape.mesh, shape.mesh->triangles.size()) : solid_mass(shape);
}

std::vector<Outline> outlines_of(const SegmentedModel& whole, const Segment& segment,
                                 const Transform& alignment) {
  std::vector<Outline> outlines;
  for (const std::size_t index : segment.shapes) {
    const ModelShape& shape = whole.model->shapes[index];
    const Transform pose = alignment * whole.pose_of_body(shape.body) * shape.pose;
    const SolidMass solid = colliding_solid(shape);
    Outline& outline =
        outlines.emplace_back(Outline{index,
                                      {},
                                      pose * solid.centre,
                                      solid.volume,
                                      shape.radius,
                                      shape.mesh && !is_hull(shape) ? shape.mesh->deviation : 0});
    for (int code = 0; code < 27; ++code) {
      const std::array steps = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
      const Vector toward = {1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]};
      if (toward == Vector{}) continue;
      const Vector direction = toward * (1 / length(toward));
      outline.supports.push_back(dot(direction, pose.position) +
                                 extent_along(shape, inverse(pose.rotation) * direction));
    }
  }
  return outlines;
}

double distance_between(const Outline& a, const Outline& b) {
  double distance = std::max(length(a.centre - b.centre), std::abs(a.deviation - b.deviation));
  for (std::size_t index = 0; index < a.supports.size(); ++index)
    distance = std::max(distance, std::abs(a.supports[index] - b.supports[index]));
  return distance;
}

// A volume changes by three times the share of its lengths.
double share_between(const Outline& old, const Outline& now) {
  return std::max(distance_between(old, now) / old.radius,
                  share_of_change(old.volume, now.volume) / 3);
}

// Returns for each old shape the new one, or -1. The least changed pair off first.
std::vector<int> match_outlines(const std::vector<Outline>& old, const std::vector<Outline>& now) {
  std::vector<int> matches(old.size(), -1);
  std::vector<bool> is_taken(now.size());
  for (const double most : {1e-3, 0.1, 1.0, kInfinity}) {
    for (std::size_t own = 0; own < old.size(); ++own) {
      if (matches[own] >= 0) continue;
      double least = most;
      for (std::size_t step = 0; step < now.size() && (matches[own] < 0 || least > 0); ++step) {
        const std::size_t other = (own + step) % now.size();
        const double share = is_taken[other] ? kInfinity : share_between(old[own], now[other]);
        if (share >= least) continue;
        least = share;
        matches[own] = static_cast<int>(other);
      }
      if (matches[own] >= 0) is_taken[static_cast<std::size_t>(matches[own])] = true;
    }
  }
  return matches;
}

std::string shape_in_words(const ModelShape& shape) {
  const auto millimetres = [](double metres) { return format_rounded(1e3 * metres, 4); };
  const auto [x, y, z] = shape.size;
  const std::string kind = name_of_kind(shape.kind);
  if (shape.mesh)
    return fmt::format("mesh of {} cm³ that collides as {}",
                       format_rounded(1e6 * colliding_solid(shape).volume),
                       describe_form(*shape.mesh));
  if (shape.kind == ShapeKind::kBox || shape.kind == ShapeKind::kEllipsoid)
    return fmt::format("{} of {} × {} × {} mm", kind, millimetres(2 * x), millimetres(2 * y),
                       millimetres(2 * z));
  if (shape.kind == ShapeKind::kSphere)
    return fmt::format("sphere of radius {} mm", millimetres(x));
  return fmt::format("{} of radius {} mm and length {} mm", kind, millimetres(x),
                     millimetres(2 * y));
}

ChangeWriter writer_of_shape(const SceneModel& model, std::size_t shape, ModelChanges& changes) {
  return {changes, plain_name(owner_name(model, shape)),
          at(model.scene.bodies, model.shapes[shape].owner).place};
}

// In MuJoCo a base that is merged into the world collides with the links that hang from it. That is
// the format's doing, and harmless as long as the two are apart.
bool is_apart_from_base(const SegmentedModel& whole, const std::vector<StartContact>& contacts,
                        std::size_t a, std::size_t b) {
  const auto [base, link] = std::minmax({whole.segment_of(whole.model->shapes[a].body),
                                         whole.segment_of(whole.model->shapes[b].body)});
  return base == 0 && at(whole.segments, link).parent == 0 &&
         std::ranges::none_of(contacts, [&](const StartContact& contact) {
           return contact.separation < -kNoticeableOverlap &&
                  std::minmax(contact.shape_a, contact.shape_b) == std::minmax(a, b);
         });
}

// Adds one change for all the pairs of shapes that start to collide, and one for those that stop.
void diff_filters(const ModelPair& models, ModelChanges& changes) {
  const SceneModel& before = *models.before.model;
  const SceneModel& after = *models.after.model;
  const std::vector<int>& matches = models.shape_matches;
  std::array<std::vector<StartContact>, 2> contacts;
  if (models.has_one_mjcf) contacts = {list_start_contacts(before), list_start_contacts(after)};
  // By whether they collide now, and whether the format is the cause.
  std::map<std::pair<bool, bool>, ShapeMatches> pairs;
  for (std::size_t a = 0; a < matches.size(); ++a) {
    for (std::size_t b = a + 1; b < matches.size() && matches[a] >= 0; ++b) {
      if (matches[b] < 0) continue;
      const auto c = static_cast<std::size_t>(matches[a]);
      const auto d = static_cast<std::size_t>(matches[b]);
      const bool collides = may_collide(after, c, d);
      if (collides == may_collide(before, a, b)) continue;
      const bool is_of_format =
          models.has_one_mjcf && (collides ? is_apart_from_base(models.after, contacts[1], c, d)
                                           : is_apart_from_base(models.before, contacts[0], a, b));
      pairs[{collides, is_of_format}].emplace_back(c, d);
    }
  }
  for (const auto& [cause, shapes] : pairs) {
    const auto [other, shape] = shapes[0];
    const auto more = std::ssize(shapes) - 1;
    writer_of_shape(after, shape, changes)
        .add(ChangeKind::kContacts,
             fmt::format(
                 "it {} collides with `{}`{}", cause.first ? "now" : "no longer",
                 plain_name(owner_name(after, other)),
                 more > 0 ? ", and so for " + count_of(more, "more pair") + " of shapes" : ""));
    if (cause.second) blame_format(changes.back(), "MuJoCo merges a fixed base into the world");
  }
}

void diff_listed_pairs(const ModelPair& models, ModelChanges& changes) {
  const SceneModel& after = *models.after.model;
  std::map<std::pair<int, int>, std::array<std::optional<PairRules>, 2>> listed;
  for (const auto& [shapes, rules] : models.before.model->pairs) {
    const std::pair<int, int> now = std::minmax(at(models.shape_matches, shapes.first),
                                                at(models.shape_matches, shapes.second));
    if (now.first >= 0 && rules.collide) listed[now][0] = rules;
  }
  for (const auto& [shapes, rules] : after.pairs) {
    if (rules.collide) listed[shapes][1] = rules;
  }
  for (const auto& [shapes, rules] : listed) {
    if (rules[0] == rules[1]) continue;
    writer_of_shape(after, static_cast<std::size_t>(shapes.second), changes)
        .add(ChangeKind::kContacts,
             fmt::format("the rules of its listed contact with `{}` change",
                         plain_name(owner_name(after, static_cast<std::size_t>(shapes.first)))));
  }
}

}  // namespace

ShapeMatches diff_shapes(const SegmentPair& pair, ModelChanges& changes) {
  const SceneModel& before = *pair.models.before.model;
  const SceneModel& after = *pair.models.after.model;
  const std::vector<Outline> old = outlines_of(pair.models.before, pair.old, pair.alignment);
  const std::vector<Outline> now = outlines_of(pair.models.after, pair.now, {});
  const std::vector<int> matches = match_outlines(old, now);
  std::vector<bool> is_matched(now.size());
  ShapeMatches matched;
  for (std::size_t index = 0; index < old.size(); ++index) {
    const std::string from = shape_in_words(before.shapes[old[index].shape]);
    if (matches[index] < 0) {
      ChangeWriter(changes, plain_name(owner_name(before, old[index].shape)), pair.now.link_place)
          .add(ChangeKind::kShapes, fmt::format("its {} is removed", from));
      continue;
    }
    const Outline& other = at(now, matches[index]);
    is_matched[static_cast<std::size_t>(matches[index])] = true;
    matched.emplace_back(old[index].shape, other.shape);
    const std::string to = shape_in_words(after.shapes[other.shape]);
    writer_of_shape(after, other.shape, changes)
        .add(ChangeKind::kShapes,
             from != to ? fmt::format("its {} gives way to the {}", from, to)
                        : fmt::format("the surface of its {} moves by up to {}", from,
                                      describe_length(distance_between(old[index], other))),
             share_between(old[index], other));
  }
  for (std::size_t index = 0; index < now.size(); ++index) {
    if (is_matched[index]) continue;
    writer_of_shape(after, now[index].shape, changes)
        .add(ChangeKind::kShapes,
             fmt::format("its {} is new", shape_in_words(after.shapes[now[index].shape])));
  }
  return matched;
}

void diff_material(const Material& before, const Material& after, ChangeKind kind,
                   const ChangeWriter& writer) {
  for (const Field<Material>& field : kMaterialFields) {
    const bool is_idle = (field.member == &Material::mu_torsional && !after.resists_twist()) ||
                         (field.member == &Material::mu_rolling && !after.resists_roll());
    if (!is_idle) writer.fields(kind, std::array{field}, before, after);
  }
  writer.text(kind, "`condim`", std::to_string(before.condim), std::to_string(after.condim));
  if (before.softness != after.softness) writer.add(kind, "its `solref` or `solimp` changes");
}

void diff_contacts(const ModelPair& models, ModelChanges& changes) {
  const SceneModel& before = *models.before.model;
  const SceneModel& after = *models.after.model;
  for (std::size_t old = 0; old < before.shapes.size(); ++old) {
    if (models.shape_matches[old] < 0 || &before.shapes[old] == before.ground()) continue;
    const auto now = static_cast<std::size_t>(models.shape_matches[old]);
    diff_material(before.shapes[old].material, after.shapes[now].material, ChangeKind::kContacts,
                  writer_of_shape(after, now, changes));
  }
  diff_filters(models, changes);
  diff_listed_pairs(models, changes);
}

}  // namespace steel_sweep
