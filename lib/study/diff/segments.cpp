#include "lib/study/diff/segments.h"

#include "lib/model/kinematics.h"

namespace steel_sweep {
namespace {

Model with_joints_at_zero(Model model) {
  for (ModelDof& dof : model.dofs) dof.q = 0;
  for (ModelJoint& joint : model.joints) joint.start_rotation = {};
  return model;
}

// Adds the body's own segments, if it has any. Its parent's must be there.
void add_segments(std::size_t body, const std::vector<DofLine>& lines, SegmentedModel& whole) {
  using enum Segment::Type;
  const SceneModel& model = *whole.model;
  const kernels::BodyInfo& info = model.bodies[body].info;
  const Transform frame = whole.pose_of_body(static_cast<int>(body));
  const SourceLocation& place = model.source_of(body).place;
  int last = static_cast<int>(whole.segments.size());
  if (info.role < Role::kJointed) {
    whole.segments.push_back({.type = info.role == Role::kKinematic ? kKinematic : kFree,
                              .frame = frame,
                              .axis = {{}, frame.position},
                              .joint_place = place});
  } else {
    last = whole.segment_of(info.parent);
    const bool is_ball = info.role == Role::kBall;
    for (int dof = info.first_dof; dof < info.first_dof + (is_ball ? 1 : info.dof_count); ++dof) {
      const int index = static_cast<int>(whole.segments.size());
      at(whole.segments, last).children.push_back(index);
      whole.segments.push_back(
          {.type = is_ball ? kBall : (at(model.dofs, dof).is_angular ? kHinge : kSlide),
           .joint =
               plain_name(is_ball ? joint_name(model.source_of(body)) : at(model.labels.dofs, dof)),
           .parent = last,
           .dof = dof,
           .frame = frame,
           .axis = at(lines, dof),
           .joint_place = model.joint_of(body).place,
           .link_place = place});
      at(whole.segment_of_dof, dof) = last = index;
    }
  }
  whole.segment_of_body[body] = last;
  Segment& segment = at(whole.segments, last);
  if (segment.links.empty()) {
    segment.link = plain_name(model.body_name(body));
    segment.frame = frame;
    segment.link_place = place;
    if (segment.is_root()) segment.axis.point = frame.position;
  }
  segment.links.push_back(body);
}

double size_of_segment(const SegmentedModel& whole, const Segment& segment) {
  constexpr double kLeast = 1e-3;  // m
  const auto distance = [&](const Vector& point) { return length(point - segment.axis.point); };
  double size = kLeast;
  if (const auto& [mass, centre, inertia] = segment.mass; mass > 0)
    size = std::max(size, distance(centre) + std::sqrt(principal_moments(inertia)[2] / mass));
  for (const std::size_t index : segment.shapes) {
    const ModelShape& shape = whole.model->shapes[index];
    size = std::max(size,
                    distance(whole.pose_of_body(shape.body) * shape.pose.position) + shape.radius);
  }
  for (const int child : segment.children)
    size = std::max(size, distance(at(whole.segments, child).axis.point));
  return size;
}

class SegmentMatcher {
 public:
  SegmentMatcher(const SegmentedModel& before, const SegmentedModel& after)
      : before_(&before.segments),
        after_(&after.segments),
        matches_(before_->size(), kNoSegment),
        is_taken_(after_->size()) {}

  std::vector<int> run() {
    match_by(&Segment::joint);
    match_by(&Segment::link);
    if (matches_[0] == kNoSegment && !is_taken_[0]) take(0, 0);
    match_lone_free_bodies();
    for (std::size_t index = 0; index < before_->size(); ++index) match_by_place(index);
    return matches_;
  }

 private:
  void take(std::size_t old, std::size_t now) {
    matches_[old] = static_cast<int>(now);
    is_taken_[now] = true;
  }

  void match_by(std::string Segment::*name) {
    std::multimap<std::string, std::size_t> waiting;
    for (std::size_t index = 0; index < after_->size(); ++index) {
      if (!is_taken_[index]) waiting.emplace((*after_)[index].*name, index);
    }
    for (std::size_t index = 0; index < before_->size(); ++index) {
      const std::string& own = (*before_)[index].*name;
      const auto found = waiting.lower_bound(own);
      if (matches_[index] != kNoSegment || own.empty() || found == waiting.end() ||
          found->first != own)
        continue;
      take(index, found->second);
      waiting.erase(found);
    }
  }

  // A floating base is often named after another of its links in another format.
  void match_lone_free_bodies() {
    std::vector<std::size_t> old;
    std::vector<std::size_t> now;
    for (std::size_t index = 0; index < before_->size(); ++index) {
      if ((*before_)[index].type == Segment::Type::kFree && matches_[index] == kNoSegment)
        old.push_back(index);
    }
    for (std::size_t index = 0; index < after_->size(); ++index) {
      if ((*after_)[index].type == Segment::Type::kFree && !is_taken_[index]) now.push_back(index);
    }
    if (old.size() == 1 && now.size() == 1) take(old[0], now[0]);
  }

  void match_by_place(std::size_t index) {
    const Segment& old = (*before_)[index];
    if (matches_[index] != kNoSegment || old.is_root() || at(matches_, old.parent) == kNoSegment)
      return;
    const Segment& parent = at(*after_, at(matches_, old.parent));
    const Vector offset = old.axis.point - at(*before_, old.parent).axis.point;
    double least = kInfinity;
    int nearest = kNoSegment;
    for (const int child : parent.children) {
      const Segment& now = at(*after_, child);
      const double distance = length(now.axis.point - parent.axis.point - offset);
      if (is_taken_[static_cast<std::size_t>(child)] || now.type != old.type || distance >= least)
        continue;
      least = distance;
      nearest = child;
    }
    if (nearest != kNoSegment) take(index, static_cast<std::size_t>(nearest));
  }

  const std::vector<Segment>* before_;
  const std::vector<Segment>* after_;
  std::vector<int> matches_;
  std::vector<bool> is_taken_;
};

}  // namespace

const char* name_of(Segment::Type type) {
  constexpr std::array kNames = {"fixed", "floating", "kinematic", "revolute", "prismatic", "ball"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::string plain_name(const std::string& name) {
  return name.starts_with('/') ? name.substr(name.rfind('/') + 1) : name;
}

SegmentedModel segments_of(const SceneModel& model) {
  const Model at_zero = with_joints_at_zero(model);
  SegmentedModel whole = {&model,
                          start_states(at_zero, {}, 0),
                          {Segment()},
                          std::vector(model.bodies.size(), kNoSegment),
                          std::vector(model.dofs.size(), kNoSegment)};
  const std::vector<DofLine> lines = dof_lines(at_zero, whole.states, start_dofs(at_zero));
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (model.bodies[body].info.role < Role::kJointed) add_segments(body, lines, whole);
  }
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t link : articulation.links) {
      if (whole.segment_of_body[link] == kNoSegment) add_segments(link, lines, whole);
    }
  }
  for (std::size_t index = 0; index < model.shapes.size(); ++index) {
    const ModelShape& shape = model.shapes[index];
    if (&shape != model.ground() && shape.material.collide)
      at(whole.segments, whole.segment_of(shape.body)).shapes.push_back(index);
  }
  for (Segment& segment : whole.segments) {
    segment.mass = rigid_mass(model, whole.states, segment.links);
    segment.size = size_of_segment(whole, segment);
  }
  // A segment without mass stands between two joints, and is as large as what it carries.
  for (auto segment = whole.segments.rbegin(); segment != whole.segments.rend(); ++segment) {
    for (const int child : segment->children) {
      if (segment->mass.mass == 0)
        segment->size = std::max(segment->size, at(whole.segments, child).size);
    }
  }
  if (whole.segments[0].link.empty()) whole.segments[0].link = "world";
  return whole;
}

std::vector<int> match_segments(const SegmentedModel& before, const SegmentedModel& after) {
  return SegmentMatcher(before, after).run();
}

}  // namespace steel_sweep
