// A user's Python controller, in a worker process.
#pragma once

#include <memory>

#include "lib/sim/controller.h"

namespace steel_sweep {

class Worker;

// The worker must serve nothing else while the controller holds it. Throws EngineFailure.
std::unique_ptr<Controller> make_worker_controller(std::shared_ptr<Worker> worker,
                                                   const ControllerSpec& spec,
                                                   const WorldsInfo& info);

}  // namespace steel_sweep
