#include "lib/remote/worker_controller.h"

#include <fmt/core.h>

#include "lib/remote/protocol.h"

namespace steel_sweep {
namespace {

class WorkerController : public Controller {
 public:
  WorkerController(std::shared_ptr<Worker> worker, const ControllerSpec& spec, WorldsInfo info)
      : worker_(std::move(worker)), info_(std::move(info)) {
    call({{{"do", "build"},
           {"file", std::filesystem::absolute(spec.file).string()},
           {"class", spec.class_name},
           {"arguments", nlohmann::ordered_json::parse(spec.arguments)},
           {"model",
            {{"worlds", info_.worlds},
             {"first_world", info_.first_world},
             {"seed", info_.seed},
             {"joint_names", info_.joints},
             {"body_names", info_.bodies},
             {"actuator_names", info_.actuators},
             {"com", info_.centres}}}}},
         "the controller could not start");
  }

  Commands act(double time, std::vector<double> state) override {
    const Stopwatch stopwatch;
    reply_ = call({{{"do", "act"}, {"time", time}}, std::move(state)},
                  fmt::format("at {} s the controller failed", format_rounded(time, 3)));
    seconds += stopwatch.seconds();
    Commands commands;
    std::span<const double> rest = reply_.numbers;
    for (std::size_t kind = 0; kind < commands.size(); ++kind) {
      if (!reply_.header.contains(kCommandNames[kind])) continue;
      const std::size_t size = info_.worlds * command_width(info_, kind);
      if (rest.size() < size) worker_->reject("sent commands of the wrong size");
      commands[kind] = rest.first(size);
      rest = rest.subspan(size);
    }
    return commands;
  }

  Names warnings() const override { return warnings_; }

 private:
  Message call(Message request, const std::string& occasion) {
    constexpr std::size_t kMaxLines = 20;
    try {
      Message reply = worker_->call(std::move(request));
      for (const auto& [key, verb] : {std::pair{"printed", "prints"}, {"warnings", "warns"}}) {
        for (const std::string& text : reply.header.value(key, Names())) {
          const std::string line = fmt::format("the controller {}: {}", verb, text);
          if (warnings_.size() < kMaxLines && !contains(warnings_, line)) warnings_.push_back(line);
        }
      }
      if (reply.header.contains("failure"))
        throw EngineFailure(printable(reply.header.value("failure", "")));
      return reply;
    } catch (const EngineFailure& failure) {
      throw EngineFailure(fmt::format("{}: {}", occasion, failure.what()));
    } catch (const nlohmann::json::exception& error) {
      worker_->reject(std::string("gave an answer that makes no sense: ") + error.what());
    }
  }

  std::shared_ptr<Worker> worker_;
  WorldsInfo info_;
  Message reply_;
  Names warnings_;
};

}  // namespace

std::unique_ptr<Controller> make_worker_controller(std::shared_ptr<Worker> worker,
                                                   const ControllerSpec& spec,
                                                   const WorldsInfo& info) {
  return std::make_unique<WorkerController>(std::move(worker), spec, info);
}

}  // namespace steel_sweep
