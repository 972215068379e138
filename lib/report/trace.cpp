#include "lib/report/trace.h"

#include <fmt/format.h>

#include "lib/report/tables/table.h"
#include "lib/study/run/control_loop.h"
#include "lib/study/run/run_plan.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {

std::string trace_csv(const Run& run, const Recording& recording) {
  const Run own = run_of_world(run, run.first_world);
  const SceneModel& model = own.model();
  const std::vector<std::size_t> joints = joints_in_order(model);
  Table header = {"", {{"t"}}, {}, {}};
  for (const std::size_t dof : joints) {
    for (const char* part : {".q", ".qd", ".target", ".target_velocity", ".force"})
      header.columns.push_back({model.dof_name(dof) + part});
  }
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    for (const char* part : {".x", ".y", ".z", ".qx", ".qy", ".qz", ".qw"})
      header.columns.push_back({model.body_name(body) + part});
  }
  std::string text = to_csv(header);
  const auto out = std::back_inserter(text);
  const Clock& clock = run.clock;
  const std::size_t pose_width = model.bodies.size() * measure::kPoseWidth;
  for (std::size_t frame = 0; frame < recording.samples.size(); ++frame) {
    const int step = clock.frames.step_at(static_cast<int>(frame));
    fmt::format_to(out, "{:.12g}", step * clock.dt);
    for (const std::size_t dof : joints) {
      const std::size_t index = frame * model.dofs.size() + dof;
      const DofControl command = command_in(own, recording, frame, dof);
      fmt::format_to(out, ",{},{},{},{},{}", static_cast<float>(recording.dofs[index].position),
                     static_cast<float>(recording.dofs[index].speed), command.target,
                     command.target_velocity, command.force);
    }
    for (const float number : std::span(recording.poses).subspan(frame * pose_width, pose_width))
      fmt::format_to(out, ",{}", number);
    text += '\n';
  }
  return text;
}

}  // namespace steel_sweep
