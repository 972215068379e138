// What differs in the masses and frames of two matched segments.
#include <fmt/core.h>

#include <set>

#include "lib/study/diff/model_pair.h"

namespace steel_sweep {
namespace {

// Returns the links of both segments that have the same name, the old one first.
std::vector<std::pair<std::size_t, std::size_t>> links_in_both(const SegmentPair& pair) {
  std::map<std::string, std::size_t> by_name;
  for (const std::size_t link : pair.now.links)
    by_name[plain_name(pair.models.after.model->body_name(link))] = link;
  std::vector<std::pair<std::size_t, std::size_t>> links;
  for (const std::size_t link : pair.old.links) {
    const auto found = by_name.find(plain_name(pair.models.before.model->body_name(link)));
    if (found != by_name.end()) links.emplace_back(link, found->second);
  }
  return links;
}

// Returns the one link whose own mass or inertia differs, if both segments have the same links.
std::optional<std::size_t> only_edited_link(const SegmentPair& pair) {
  auto links = links_in_both(pair);
  if (links.size() != pair.old.links.size() || links.size() != pair.now.links.size()) return {};
  std::erase_if(links, [&](const auto& both) {
    const ModelBody& old = pair.models.before.model->bodies[both.first];
    const ModelBody& now = pair.models.after.model->bodies[both.second];
    return old.mass == now.mass && old.centre == now.centre && old.inertia == now.inertia;
  });
  return links.size() == 1 ? std::optional(links[0].second) : std::nullopt;
}

// The greatest change of the moment about any axis, as a share of the greatest moment, or of a
// principal moment as a share of itself. The second sees the long axis of a slender link.
double share_of_inertia(const Tensor& before, const Tensor& after) {
  const auto old = principal_moments(before);
  const auto now = principal_moments(after);
  const auto apart =
      principal_moments({after[0] - before[0], after[1] - before[1], after[2] - before[2]});
  double share = std::max(-apart[0], apart[2]) / old[2];
  for (std::size_t axis = 0; axis < 3; ++axis)
    share = std::max(share, share_of_change(old[axis], now[axis]));
  return share;
}

}  // namespace

void add_motion(const ChangeWriter& writer, ChangeKind kind, const std::string& what,
                double distance, double angle, double size) {
  const double share = std::max(distance / size, angle);
  Names parts;
  if (distance / size > share / 100) parts.push_back("moves by " + describe_length(distance));
  if (angle > share / 100) parts.push_back("turns by " + describe_angle(angle));
  writer.add(kind, what + " " + join(parts, " and "), share);
}

void diff_mass(const SegmentPair& pair, ModelChanges& changes) {
  const RigidMass& old = pair.old.mass;
  const RigidMass& now = pair.now.mass;
  // MuJoCo merges a fixed base into the world, and its mass moves nothing.
  if (pair.old.type == Segment::Type::kFixed && pair.now.type == Segment::Type::kFixed &&
      (pair.old.links.empty() || pair.now.links.empty()))
    return;
  const SceneModel& model = *pair.models.after.model;
  const std::optional<std::size_t> edited = only_edited_link(pair);
  const ChangeWriter link =
      edited ? ChangeWriter(changes, plain_name(model.body_name(*edited)),
                            model.source_of(*edited).place)
             : ChangeWriter(changes, pair.now.link_or_joint(), pair.now.link_place);
  const std::string the = pair.now.links.size() > 1 ? "the combined " : "the ";
  link.number(ChangeKind::kMasses, the + "mass", old.mass, now.mass, "kg");
  if (old.mass == 0 || now.mass == 0) return;
  add_motion(link, ChangeKind::kInertias, the + "centre of mass",
             length(pair.alignment * old.centre - now.centre), 0, pair.old.size);
  const std::string from = describe_moments(old.inertia);
  const std::string to = describe_moments(now.inertia);
  const double share = share_of_inertia(rotated(pair.alignment.rotation, old.inertia), now.inertia);
  link.add(ChangeKind::kInertias,
           from != to ? fmt::format("{}principal moments go from {} to {}", the, from, to)
                      : fmt::format("{}inertia changes by {}% about some axis", the,
                                    format_rounded(100 * share, 2)),
           share);
}

// A fixed link is often just a frame, for a sensor or a tool, so its place counts by itself.
void diff_fixed_links(const SegmentPair& pair, ModelChanges& changes) {
  const SegmentedModel& before = pair.models.before;
  const SegmentedModel& after = pair.models.after;
  const auto links = links_in_both(pair);
  // Other formats merge fixed links, and a rigid body's first link may merely have another name.
  std::set<std::size_t> kept;
  for (const auto& both : links) kept.insert(both.first);
  for (const std::size_t old : pair.old.links) {
    if (pair.models.same_format && old != pair.old.links[0] && !kept.contains(old))
      ChangeWriter(changes, plain_name(before.model->body_name(old)), pair.now.link_place)
          .add(ChangeKind::kStructure,
               fmt::format("this link is no longer fixed to `{}`", pair.now.link_or_joint()));
  }
  for (const auto& [old, now] : links) {
    const ChangeWriter link(changes, plain_name(after.model->body_name(now)),
                            after.model->source_of(now).place);
    link.fields(ChangeKind::kDynamics, kBodyFields, before.model->bodies[old],
                after.model->bodies[now]);
    if (old == pair.old.links[0] && now == pair.now.links[0]) continue;
    const Transform from = pair.alignment * before.pose_of_body(static_cast<int>(old));
    const Transform to = after.pose_of_body(static_cast<int>(now));
    add_motion(link, ChangeKind::kFrames, "the fixed link", length(to.position - from.position),
               angle_between(from.rotation, to.rotation), pair.old.size);
  }
}

}  // namespace steel_sweep
