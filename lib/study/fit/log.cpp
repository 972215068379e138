#include "lib/study/fit/log.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/io/files/digest.h"
#include "lib/io/files/stored_json.h"
#include "lib/io/scene/trajectory.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kPose = measure::kPoseWidth;

// Returns an empty channel for everything of the model that a log may measure.
std::vector<Channel> channels_of(const Model& model) {
  std::vector<Channel> channels;
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    if (!model.dofs[dof].is_scalar) continue;
    const std::string unit = model.dofs[dof].is_angular ? "rad" : "m";
    channels.push_back({model.dof_name(dof) + ".q", unit, {false, false, dof}, {}});
    channels.push_back({model.dof_name(dof) + ".qd", unit + "/s", {false, true, dof}, {}});
  }
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    for (int axis = 0; axis < 3; ++axis)
      channels.push_back(
          {model.body_name(body) + "." + "xyz"[axis], "m", {true, false, body, axis}, {}});
  }
  return channels;
}

// `poses` is [frame][body][position, rotation].
void fill_from_poses(Channel& channel, const std::vector<float>& poses, std::size_t bodies) {
  const std::size_t first =
      channel.coordinate.index * kPose + static_cast<std::size_t>(channel.coordinate.component);
  for (std::size_t index = first; index < poses.size(); index += bodies * kPose)
    channel.values.push_back(static_cast<double>(poses[index]));
}

const Stored& chosen_variant(const Stored& replay, const Node& block) {
  const Node* wanted = block.find("run");
  Names labels;
  for (const Stored& variant : replay.at("variants")) {
    labels.push_back(variant.at("label").get<std::string>());
    if (wanted != nullptr ? labels.back() == wanted->text : replay.at("variants").size() == 1)
      return variant;
  }
  throw InputError(wanted != nullptr ? wanted->place : block.place,
                   wanted != nullptr ? fmt::format("the replay has no run `{}`", wanted->text)
                                     : "the replay has several runs",
                   "name one under `run`: " + join(labels, ", "));
}

}  // namespace

double usual_interval(const Log& log) {
  std::vector<double> intervals;
  for (std::size_t row = 1; row < log.times.size(); ++row) {
    if (log.times[row] > log.times[row - 1])
      intervals.push_back(log.times[row] - log.times[row - 1]);
  }
  if (intervals.empty()) return 0;
  const auto middle = intervals.begin() + std::ssize(intervals) / 2;
  std::ranges::nth_element(intervals, middle);
  return *middle;
}

Log log_from_csv(const Node& block, const Run& run) {
  LoggedColumns columns = read_measurements(block, run.model().scene.params);
  Log log = {block.find("file")->text, std::move(columns.times), {}};
  const std::vector<Channel> known = channels_of(run.model());
  for (LoggedColumn& column : columns.measured) {
    const auto channel = std::ranges::find(known, column.name, &Channel::name);
    if (channel == known.end()) {
      if (!column.must_be_known) continue;
      Names names;
      for (const Channel& one : known) names.push_back(one.name);
      throw InputError(column.place,
                       fmt::format("the model has nothing to measure as `{}`", column.name),
                       "map the headings with `columns`; " + suggest(column.name, names));
    }
    if (std::ranges::count(log.channels, column.name, &Channel::name) > 0)
      throw InputError(column.place, fmt::format("two columns give `{}`", column.name), "keep one");
    if (std::ranges::all_of(column.values, [](double value) { return std::isnan(value); }))
      continue;
    log.channels.push_back(*channel);
    log.channels.back().values = std::move(column.values);
  }
  if (log.channels.empty())
    throw InputError(
        block.find("file")->place, "the log has no column of measurements",
        "call them `JOINT.q`, `JOINT.qd` or `BODY.x`, or map your headings with `columns`");
  if (const double interval = usual_interval(log); interval >= 1)
    throw InputError(block.find("file")->place,
                     fmt::format("the log's rows are {} s apart", format_rounded(interval, 3)),
                     "if its times are milliseconds, add `scale: {t: 0.001}`");
  return log;
}

Log log_from_replay(const Node& block, const std::filesystem::path& file, const Run& run) {
  constexpr const char* kRemedy = "name the replay.json of a run of this scene";
  const SourceLocation& place = block.find("replay")->place;
  return read_stored(read_stored_file(file, kRemedy), place, kRemedy, [&](const Stored& replay) {
    const Stored& variant = chosen_variant(replay, block);
    const std::size_t bodies = run.model().bodies.size();
    const std::vector<float> poses = floats_from_base64(variant.at("poses").get<std::string>());
    const auto frames = variant.at("frames").get<std::size_t>();
    const double fps = variant.value("fps", replay.value("fps", 0.0));
    if (variant.at("bodies") != bodies || frames < 2 || !(fps > 0) ||
        poses.size() != frames * bodies * kPose)
      throw InputError(place, "the replay does not hold the poses of this scene's bodies", kRemedy);
    Log log = {file.string(), {}, channels_of(run.model()), false, true};
    std::erase_if(log.channels,
                  [](const Channel& channel) { return !channel.coordinate.is_of_body; });
    for (std::size_t frame = 0; frame < frames; ++frame)
      log.times.push_back(static_cast<double>(frame) / fps);
    const double last = (run.clock.steps + 0.5) * run.clock.dt;
    for (Channel& channel : log.channels) fill_from_poses(channel, poses, bodies);
    std::erase_if(log.times, [&](double time) { return time > last; });
    for (Channel& channel : log.channels) channel.values.resize(log.times.size());
    return log;
  });
}

Log log_from_run(const Run& run, const SourceLocation& place, const RunContext& context) {
  const RunResult result = simulate({{&run, 1, true}}, context, "running the reference")[0];
  if (result.diagnosis.status != Status::kOk || !result.recording)
    throw InputError(place, "the reference fails: " + result.diagnosis.message,
                     "mend it under the log's own `set`");
  const Recording& recording = *result.recording;
  const Model& model = run.model();
  Log log = {run.solver->name, {}, channels_of(model), false, true};
  // A link's position only repeats what its joints say.
  std::erase_if(log.channels, [&](const Channel& channel) {
    const Coordinate& coordinate = channel.coordinate;
    if (!coordinate.is_of_body) return coordinate.is_rate;
    const auto& info = model.bodies[coordinate.index].info;
    return info.role == Role::kKinematic ||
           (info.role >= Role::kJointed &&
            (info.dof_count == 0 || at(model.dofs, info.first_dof).is_scalar));
  });
  for (std::size_t frame = 0; frame < recording.samples.size(); ++frame)
    log.times.push_back(run.clock.frames.step_at(static_cast<int>(frame)) * run.clock.dt);
  for (Channel& channel : log.channels) {
    if (channel.coordinate.is_of_body)
      fill_from_poses(channel, recording.poses, model.bodies.size());
    for (std::size_t frame = 0; frame < log.times.size() && !channel.coordinate.is_of_body; ++frame)
      channel.values.push_back(
          recording.dofs[frame * model.dofs.size() + channel.coordinate.index].position);
  }
  return log;
}

}  // namespace steel_sweep
