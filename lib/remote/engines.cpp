#include "lib/remote/engines.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/io/scene/mesh_services.h"
#include "lib/remote/decomposition.h"
#include "lib/remote/model_files.h"
#include "lib/remote/read_options.h"
#include "lib/remote/worker_batch.h"
#include "lib/remote/worker_controller.h"

namespace steel_sweep {
namespace {

// Each worker holds some 500 MB, and compiles the same kernels on a solver's first use.
constexpr int kMaxWorkers = 4;
constexpr std::size_t kMaxWorldsInBatch = 1024;

class MixedEngine : public Engine {
 public:
  MixedEngine(std::unique_ptr<Engine> native, const std::vector<std::unique_ptr<Worker>>& workers,
              EngineSetup controller_setup)
      : native_(std::move(native)), workers_(&workers), setup_(std::move(controller_setup)) {}

  // An engine takes its options once for all its worlds, so a batch holds one config.
  std::string batch_key(const WorldConfig& config) const override {
    if (config.solver->is_built_in()) return native_->batch_key(config);
    std::string key = fmt::format(
        "{} {} {} {} {} {}", config.solver->name, static_cast<const void*>(config.model.get()),
        static_cast<const void*>(config.controls.get()), config.outputs.row_counts,
        config.outputs.depths, config.outputs.forces);
    for (const auto& [name, value] : config.engine_settings.entries())
      key += fmt::format(" {}={}", name, to_text(value));
    return key;
  }
  std::size_t batch_size(const WorldConfig& config) const override {
    return config.solver->is_built_in() ? native_->batch_size(config) : kMaxWorldsInBatch;
  }
  int concurrent_batches(int threads) const override {
    return native_->concurrent_batches(threads);
  }

  std::unique_ptr<Batch> make_batch(std::span<const WorldStart> worlds,
                                    int threads) const override {
    const Solver& solver = *worlds[0].config->solver;
    if (solver.is_built_in()) return native_->make_batch(worlds, threads);
    const std::lock_guard lock(mutex_);
    const auto least_used = std::ranges::min_element(
        *workers_, {}, [](const std::unique_ptr<Worker>& worker) { return worker->users.load(); });
    // One process has the GPU to itself.
    Worker& worker = solver.gpu.empty() ? **least_used : *workers_->front();
    return make_worker_batch(worker, worlds, setup_.device, threads);
  }

  // Each controller has a process to itself. One that is free again is reused, with its imports,
  // for the same file.
  std::unique_ptr<Controller> make_controller(const ControllerSpec& spec,
                                              const WorldsInfo& info) const override {
    std::unique_lock lock(mutex_);
    auto free = std::ranges::find_if(hosts_, [&](const Host& host) {
      return host.file == spec.file && host.worker->users == 0;
    });
    if (free == hosts_.end()) {
      std::erase_if(hosts_, [](const Host& host) { return host.worker->users == 0; });
      free = hosts_.insert(hosts_.end(),
                           {spec.file, std::make_unique<Worker>(setup_, "controller_host")});
    }
    ++free->worker->users;
    std::shared_ptr<Worker> loan(free->worker.get(), [](Worker* worker) { --worker->users; });
    lock.unlock();
    return make_worker_controller(std::move(loan), spec, info);
  }

  bool is_on_gpu() const override { return native_->is_on_gpu(); }
  std::string device() const override { return native_->device(); }
  std::string instruction_set() const override { return native_->instruction_set(); }

 private:
  struct Host {
    std::string file;
    std::unique_ptr<Worker> worker;
  };

  std::unique_ptr<Engine> native_;
  const std::vector<std::unique_ptr<Worker>>* workers_;
  EngineSetup setup_;
  mutable std::vector<Host> hosts_;
  mutable std::mutex mutex_;
};

Availability ask_about(const Solver& outline, Worker& worker, const std::string& device) {
  const std::lock_guard lock(worker.mutex);
  try {
    const Message reply = worker.call({{{"do", "describe"},
                                        {"family", family_name(outline.family)},
                                        {"classes", {outline.maker_name}},
                                        {"device", device}}});
    const auto& found = reply.header.at("solvers").at(outline.maker_name);
    if (found.contains("unavailable")) return {nullptr, found["unavailable"].get<std::string>()};
    Solver solver = outline;
    solver.options = read_engine_options(found.at("options"));
    solver.gpu = reply.header.at("gpu");
    if (solver.maker_name == "SolverSteel" && !solver.gpu.empty())
      solver.features.insert(solver.features.end(),
                             {Feature::kTorsionalFriction, Feature::kRollingFriction});

    for (const auto& [package, version] : reply.header.at("versions").items())
      solver.versions.emplace_back(package, version);
    return {std::make_shared<const Solver>(std::move(solver)), ""};
  } catch (const EngineFailure& failure) {
    return {nullptr, failure.what()};
  } catch (const nlohmann::json::exception& error) {
    return {nullptr, fmt::format("the worker's answer makes no sense: {}", error.what())};
  }
}

}  // namespace

Engines::Engines(EngineSetup setup)
    : setup_(std::move(setup)), controller_python_(find_controller_interpreter(setup_)) {
  setup_.python = find_interpreter(setup_.python);
  if (setup_.python.empty()) setup_.python = setup_.package_python;
  for (int count = 0; count < std::clamp(setup_.threads, 1, kMaxWorkers); ++count)
    workers_.push_back(std::make_unique<Worker>(setup_));
  set_mesh_services(
      {setup_.start_progress, [own = setup_](std::function<void()> waiting) mutable -> Decomposer {
         if (const std::string installed = installed_interpreter(); !installed.empty())
           own.python = installed;
         own.waiting = [waiting = std::move(waiting)](double /*seconds*/) { waiting(); };
         return
             [worker = std::make_shared<Worker>(own), python = own.python](const Surface& surface) {
               return decompose_with_worker(surface, *worker, python);
             };
       }});
  importer.read_with_engine = [this](const LoadRequest& request) {
    try {
      return read_with_worker(request, *workers_.front(), setup_.python);
    } catch (const RunError& error) {
      // A Python that was named for its controller need not have the engines too.
      EngineSetup own = setup_;
      own.python = installed_interpreter();
      if (own.python.empty() || own.python == setup_.python ||
          std::string_view(error.what()).find("ModuleNotFoundError") == std::string::npos)
        throw;
      Worker reader(own);
      return read_with_worker(request, reader, own.python);
    }
  };
}

Engines::~Engines() = default;

const Availability& Engines::inspect(const Solver& outline) const {
  const auto [entry, is_new] = known_.try_emplace(outline.name);
  if (!is_new) return entry->second;
  return entry->second = setup_.python.empty()
                             ? Availability{nullptr, "the engines are not installed"}
                             : ask_about(outline, *workers_.front(), setup_.device);
}

std::shared_ptr<const Solver> Engines::find(const std::string& name,
                                            const SourceLocation& place) const {
  const Solver& outline = solver_named(name, place);
  if (outline.is_built_in()) return Catalog::find(name, place);
  const Availability& answer = inspect(outline);
  if (answer.solver) return answer.solver;
  const bool lacks_gpu =
      setup_.device == "cuda" && answer.obstacle.find("cuda") != std::string::npos;
  throw RunError(
      fmt::format("the `{}` solver cannot run{}: {}{} {}", name,
                  setup_.python.empty() ? "" : fmt::format(" with `{}`", setup_.python),
                  answer.obstacle, answer.obstacle.ends_with(".") ? "" : ".",
                  lacks_gpu ? "Leave out --device cuda." : installation_advice(setup_.python)));
}

Names Engines::owners_of(const std::string& option) const {
  Names owners = Catalog::owners_of(option);
  if (known_.empty()) return owners;
  for (const Solver& outline : external_solvers()) {
    const Availability& answer = inspect(outline);
    if (!answer.solver) continue;
    std::erase(owners, outline.name);
    if (find_option(answer.solver->options, option) != nullptr) owners.push_back(outline.name);
  }
  return owners;
}

std::string Engines::capture(const CaptureRequest& request) const {
  const auto refusal = [&](const std::string& cause) {
    return RunError(fmt::format("`{}` could not be captured: {}", request.script.string(), cause));
  };
  if (setup_.python.empty())
    throw refusal("the engines are not installed. " + installation_advice(""));
  Worker& worker = *workers_.front();
  const std::lock_guard lock(worker.mutex);
  try {
    return worker
        .call({{{"do", "capture"},
                {"path", request.script.string()},
                {"arguments", request.arguments},
                {"duration", request.duration},
                {"builder", absolute(request.builder).string()}}})
        .header.dump();
  } catch (const EngineFailure& failure) {
    throw refusal(failure.what());
  }
}

std::unique_ptr<Engine> Engines::beside(std::unique_ptr<Engine> native) const {
  EngineSetup for_controllers = setup_;
  for_controllers.python = controller_python_;
  return std::make_unique<MixedEngine>(std::move(native), workers_, for_controllers);
}

}  // namespace steel_sweep
