#include "lib/study/init/capture.h"

#include <fmt/core.h>

#include "lib/io/files/files.h"
#include "lib/io/files/output_folder.h"
#include "lib/io/files/stored_json.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {
namespace {

// `tune` needs a limit, and only the script's author knows what the task needs. So the sweep starts
// with one that the script's own run meets with room to spare.
std::string captured_sweep_text(const Node& scene, const Stored& reply,
                                const std::filesystem::path& script) {
  Node settings = map_node();
  for (const auto& setting : reply.at("settings").items())
    put(settings, setting.key(), text_node(setting.value()));
  return fmt::format(R"(# {} capture` from {}.
{}
# The limit is twice the top speed in the script's own run, and 1 m/s more. Put in what your task needs.
metrics:
  speed: {{kind: residual_speed, body: "*", reduce: max, unit: m/s}}
limits:
  speed: {{max: {}}}

# Change the model under `set` or `grid`, as in `bodies.*.mu: 0.5`. If you edit its bodies here, Newton
# builds them from these keys, and no longer has what is listed under `dropped`.
{})",
                     kWrittenByUs, yaml_scalar(script.filename().string()),
                     yaml_block(map_node({{"set", settings}})),
                     format_rounded(2 * reply.at("top_speed").get<double>() + 1, 3),
                     yaml_block(map_node({{"scene", scene}})));
}

// Runs the sweep as written, and returns by how many metres its bodies end away from the script's.
double replay_error(const std::filesystem::path& sweep, const Stored& end, const Engines& engines) {
  const Run run = make_plan(sweep, {}, engines).runs.at(0);
  const WorldStart start = {std::make_shared<const WorldConfig>(config_of(run)), start_of(run, 0)};
  const std::unique_ptr<Engine> engine = engines.beside(make_cpu_engine());
  const std::unique_ptr<Batch> batch = engine->make_batch({&start, 1}, 1);
  batch->advance(run.clock.steps);
  Frame frame;
  batch->read(0, frame);
  double error = 0;
  for (std::size_t body = 0; body < frame.states.size() && !frame.blown_up; ++body) {
    const Stored& place = end.at(body);
    error = std::max(error, length(pose_of(run.model().bodies[body], frame.states[body]).position -
                                   Vector{place.at(0), place.at(1), place.at(2)}));
  }
  return frame.blown_up ? kInfinity : error;
}

}  // namespace

Capture capture_script(CaptureRequest request, const std::filesystem::path& sweep,
                       const Engines& engines) {
  constexpr double kSameMotion = 1e-4;  // m
  read_file(request.script, place_named(request.script.string()));
  const std::filesystem::path builder = std::filesystem::path(sweep).replace_extension(".builder");
  prepare_folder(absolute(sweep).parent_path());
  request.builder = builder.string() + ".part";
  const std::string answer = engines.capture(request);
  return read_stored(
      answer, place_named(request.script.string()), "capture it again", [&](const Stored& reply) {
        const std::string digest = reply.value("sha256", "");
        const CapturedScene captured =
            captured_scene(reply.at("scene").dump(), {builder.string(), digest}, request.script);
        try {
          write_editable_file(
              sweep, captured_sweep_text(seen_from(captured.scene, sweep.parent_path()), reply,
                                         request.script));
        } catch (const std::exception&) {
          std::filesystem::remove(request.builder);
          throw;
        }
        rename_file(request.builder, builder);
        double error = 0;
        try {
          error = replay_error(sweep, reply.at("end"), engines);
        } catch (const EngineFailure& failure) {
          throw RunError(fmt::format("`{}` is written, but the script's solver cannot run it: {}",
                                     sweep.string(), failure.what()));
        }
        const Stored& settings = reply.at("settings");
        return Capture{
            builder,
            fmt::format("Captured {} s of {} under {}. Run again from the sweep, they end {} m "
                        "from where the script left them{}",
                        format_rounded(std::stod(settings.at("duration").get<std::string>())),
                        count_of(std::ssize(reply.at("end")), "moving link"),
                        settings.at("solver").get<std::string>(), format_rounded(error, 2),
                        error <= kSameMotion ? "."
                                             : ". The script does something that was not captured, "
                                               "or its motion is chaotic."),
            captured.notes, captured.dropped};
      });
}

}  // namespace steel_sweep
