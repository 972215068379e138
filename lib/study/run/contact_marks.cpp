// The contacts that a replay shows.
#include "lib/sim/contact_query.h"
#include "lib/study/run/run_plan.h"

namespace steel_sweep {

void add_contact_marks(const Run& run, Recording& recording) {
  constexpr double kTouching = 1e-3;  // m
  constexpr std::size_t kMaxMarks = 50'000;
  constexpr double kMaxPosesMarked = 1e5;
  const Model& model = run.model();
  if (model.bodies.empty() || pose_count(run) > kMaxPosesMarked) return;
  const ContactFinder find = make_contact_finder(model, kTouching / 2);
  States states(model.bodies.size());
  std::vector<int> counts;
  std::vector<float> marks;
  for (auto pose = recording.poses.begin(); pose != recording.poses.end();) {
    const auto next = [&] { return static_cast<double>(*pose++); };
    for (std::size_t body = 0; body < states.size(); ++body) {
      const Transform frame = {{next(), next(), next()}, {{next(), next(), next()}, next()}};
      if (!(length(frame.position) + length(frame.rotation.imaginary) < 1e9)) return;
      states[body] = {frame * model.bodies[body].centre, frame.rotation, {}, {}};
    }
    const std::vector<StartContact> contacts = find(states);
    counts.push_back(static_cast<int>(contacts.size()));
    for (const StartContact& contact : contacts) {
      for (const Vector& vector : {contact.point, contact.normal}) {
        for (const double number : vector.components()) marks.push_back(static_cast<float>(number));
      }
    }
    if (marks.size() > 6 * kMaxMarks) return;
  }
  recording.contact_counts = std::move(counts);
  recording.contacts = std::move(marks);
}

}  // namespace steel_sweep
