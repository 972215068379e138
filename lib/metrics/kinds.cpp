// The kinds of metric, and how each is sampled. Positions are those of the body's frame.
#include <algorithm>

#include "lib/metrics/metric.h"

namespace steel_sweep {
namespace {

Vector position_in(const Observation& seen, const Frame& frame, std::size_t body) {
  return pose_of(seen.model.bodies[body], frame.states[body]).position;
}

// In the frame of `relative_to`.
Vector relative_position(const Observation& seen, const Frame& frame, std::size_t body) {
  const Vector position = position_in(seen, frame, body);
  if (!seen.metric.relative_to) return position;
  const std::vector<ModelBody>& bodies = seen.model.bodies;
  const auto other = std::ranges::find(bodies, *seen.metric.relative_to, &ModelBody::scene_index);
  if (other == bodies.end()) return position;  // Distances are the same in any static frame.
  return to_local(pose_of(*other, frame.states[static_cast<std::size_t>(other - bodies.begin())]),
                  position);
}

double height(const Observation& seen, std::size_t body) {
  return position_in(seen, seen.now, body).z;
}

double rise(const Observation& seen, std::size_t body) {
  return height(seen, body) - seen.metric.rest_z.value_or(position_in(seen, seen.start, body).z);
}

double sag(const Observation& seen, std::size_t body) { return 0 - rise(seen, body); }

// Rounded as the reference was, so that equal runs differ by nothing.
double deviation(const Observation& seen, std::size_t body) {
  if (seen.reference.empty()) return kMissing;
  const auto own = position_in(seen, seen.now, body).components();
  const auto apart = [&](std::size_t i) {
    return static_cast<double>(static_cast<float>(own[i]) - seen.reference[7 * body + i]);
  };
  return length(Vector{apart(0), apart(1), apart(2)});
}

double cloth_sag(const Observation& seen, std::size_t /*body*/) {
  double deepest = -std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < seen.now.particles.size(); ++i) {
    const double rest = seen.metric.rest_z.value_or(seen.start.particles[i].position.z);
    deepest = std::max(deepest, rest - seen.now.particles[i].position.z);
  }
  return deepest;
}

double distance_since(const Observation& seen, const Frame& earlier, std::size_t body) {
  return length(relative_position(seen, seen.now, body) - relative_position(seen, earlier, body));
}

double slip(const Observation& seen, std::size_t body) {
  return distance_since(seen, seen.start, body);
}

double grasp_slip(const Observation& seen, std::size_t body) {
  return distance_since(seen, seen.window_start, body);
}

// Over the whole window rather than frame by frame, so that trembling in place is not creep.
double creep_rate(const Observation& seen, std::size_t body) {
  const double elapsed = seen.now.time - seen.window_start.time;
  return elapsed > 0 ? distance_since(seen, seen.window_start, body) / elapsed : kMissing;
}

double drift(const Observation& seen, std::size_t body) {
  const Vector moved = position_in(seen, seen.now, body) - position_in(seen, seen.start, body);
  return length({moved.x, moved.y, 0});
}

double speed(const Observation& seen, std::size_t body) {
  return length(seen.now.states[body].velocity);
}

double spin(const Observation& seen, std::size_t body) {
  return length(seen.now.states[body].angular_velocity);
}

double rows(const Observation& seen, std::size_t /*body*/) {
  const Watermarks& marks = seen.now.watermarks;
  return seen.metric.watermark ? marks[*seen.metric.watermark]
                               : marks[kRowsRequested] + marks[kJointRowsRequested];
}

double awake_bodies(const Observation& seen, std::size_t /*body*/) {
  if (!seen.now.knows_sleep) return kMissing;

  return static_cast<double>(std::ssize(seen.now.states) - std::ranges::count(seen.now.awake, 0));
}

double energy_gain(const Observation& seen, std::size_t /*body*/) {
  const auto energy_in = [&](const Frame& frame) {
    double energy = total_energy(seen.model, frame.states);
    for (std::size_t axis = 0; axis < frame.axes.size(); ++axis)
      energy +=
          seen.model.axes[axis].armature * frame.axes[axis].speed * frame.axes[axis].speed / 2;
    return energy;
  };
  return energy_in(seen.now) - energy_in(seen.start);
}

// +1 if the body is the touch's side b, -1 if side a, and 0 if the metric does not count the touch.
double side_of(const Observation& seen, const Touch& touch, std::size_t body) {
  const ModelShape& a = seen.model.shapes[touch.shape_a];
  const ModelShape& b = seen.model.shapes[touch.shape_b];
  const std::vector<int>& against = seen.metric.against;
  const auto counts = [&](const ModelShape& own, const ModelShape& other) {
    return own.body == static_cast<int>(body) &&
           (against.empty() || std::ranges::find(against, other.owner) != against.end());
  };
  if (counts(b, a)) return 1;
  return counts(a, b) ? -1 : 0;
}

double penetration(const Observation& seen, std::size_t body) {
  double depth = 0;
  for (const Touch& touch : seen.now.touches) {
    if (side_of(seen, touch, body) != 0) depth = std::max(depth, -touch.separation);
  }
  return depth;
}

double contact_force(const Observation& seen, std::size_t body) {
  if (!seen.now.has_forces) return kMissing;
  Vector force;
  for (const Touch& touch : seen.now.touches)
    force = force + touch.force * side_of(seen, touch, body);
  return length(force);
}

double expression(const Observation& seen, std::size_t body) {
  set_body_variables(seen, body);
  return evaluate(seen.metric.expression, seen.variables, seen.metric.place);
}

}  // namespace

void set_body_variables(const Observation& observation, std::size_t body) {
  Scope& scope = observation.variables;
  const auto set = [&](const std::string& prefix, const std::string& suffix, const Vector& vector) {
    scope.set(prefix + "x" + suffix, vector.x);
    scope.set(prefix + "y" + suffix, vector.y);
    scope.set(prefix + "z" + suffix, vector.z);
  };
  const BodyState& state = observation.now.states[body];
  scope.set("t", observation.now.time);
  set("", "", position_in(observation, observation.now, body));
  set("", "0", position_in(observation, observation.start, body));
  set("v", "", state.velocity);
  set("w", "", state.angular_velocity);
  set("q", "", state.rotation.imaginary);
  scope.set("qw", state.rotation.w);
}

bool has_kind(const Metrics& metrics, const std::string& kind) {
  return std::ranges::any_of(metrics,
                             [&](const Metric& metric) { return metric.kind->name == kind; });
}

const Names& reduce_names() {
  static const Names names = {"final", "max", "min", "mean"};
  return names;
}

const std::vector<MetricKind>& metric_kinds() {
  static const std::vector<Unit> small = {
      {"mm", 1e3}, {"m", 1}, {"cm", 1e2}, {"um", 1e6}, {"µm", 1e6}};
  static const std::vector<Unit> large = {
      {"m", 1}, {"mm", 1e3}, {"cm", 1e2}, {"um", 1e6}, {"µm", 1e6}};
  static const std::vector<Unit> slow = {{"mm/s", 1e3}, {"m/s", 1}, {"um/s", 1e6}, {"µm/s", 1e6}};
  static const std::vector<Unit> fast = {{"m/s", 1}, {"mm/s", 1e3}, {"um/s", 1e6}, {"µm/s", 1e6}};
  static const std::vector<Unit> turning = {{"rad/s", 1}, {"deg/s", 180 / portable::kPi}};
  static const std::vector<Unit> energy = {{"J", 1}, {"mJ", 1e3}};
  static const std::vector<Unit> force = {{"N", 1}, {"mN", 1e3}, {"kN", 1e-3}};
  using enum Reduce;
  // clang-format off
  static const std::vector<MetricKind> of_bodies = {
      {"sag", small, kFinal, sag, {"body", "rest_z"},
       "`rest_z` minus z. `rest_z` defaults to the start height."},
      {"cloth_sag", small, kFinal, cloth_sag, {"rest_z"},
       "The sag of the cloth's particle that has sunk the most."},
      {"hop", small, kMax, rise, {"body", "rest_z"}, "z minus `rest_z`."},
      {"bounce", small, kApex, rise, {"body", "rest_z", "n"},
       "Height above `rest_z` of the apex after impact `n` (default 1)."},
      {"slip", small, kFinal, slip, {"body", "relative_to"},
       "Distance from the start, in the frame of `relative_to` (default the world)."},
      {"drift", small, kMax, drift, {"body"}, "Horizontal distance from the start."},
      {"deviation", small, kMax, deviation, {"body", "reference"},
       "Distance from where the body is at that time in the run labelled `reference`, from the same start."},
      {"height", large, kFinal, height, {"body"}, "z."},
      {"rows", {}, kFinal, rows, {"watermark"},
       "Most rows requested so far, of free bodies plus joints, or else a `watermark`."},
      {"awake_bodies", {}, kFinal, awake_bodies, {}, "How many bodies are not asleep, kinematic ones included."},
      {"creep_rate", slow, kFinal, creep_rate, {"body", "relative_to"},
       "Distance moved since `from`, over the time taken. `from` defaults to half the duration.",
       0.5},
      {"grasp_slip", small, kMax, grasp_slip, {"body", "relative_to"},
       "Distance moved since `from` in the frame of `relative_to`, the hand. Set `from` to when it "
       "has closed."},
      {"grasp_slip_rate", slow, kFinal, creep_rate, {"body", "relative_to"},
       "That over the time taken. `from` defaults to half the duration.", 0.5},
      {"penetration", small, kMax, penetration, {"body", "against"},
       "Deepest overlap with any shape, or with those of `against`."},
      {"residual_speed", fast, kFinal, speed, {"body"}, "Speed of the centre of mass."},
      {"residual_spin", turning, kFinal, spin, {"body"}, "Angular speed."},
      {"energy_gain", energy, kMax, energy_gain, {},
       "Kinetic and gravitational energy of all bodies and armatures, less that at the start."},
      {"contact_force", force, kFinal, contact_force, {"body", "against"},
       "Size of the net force from all contacts, or from `against`, in the frame's last step."},
      {"expression", {}, kFinal, expression, {"body", "value"},
       "The expression `value`. Its `unit` is only a label."}};
  // clang-format on
  static const std::vector<MetricKind> kinds = [] {
    std::vector<MetricKind> all = of_bodies;
    for (MetricKind& kind : joint_metric_kinds(small)) all.push_back(std::move(kind));
    return all;
  }();
  return kinds;
}

}  // namespace steel_sweep
