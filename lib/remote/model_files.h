// Asks a worker to read a model file, and keeps the answer for as long as the files are unchanged.
#pragma once

#include "lib/io/import/import.h"

namespace steel_sweep {

class Worker;

// Returns the JSON that tells the worker how to load the file.
std::string request_json(const LoadRequest& request, const std::string& prefix = "",
                         const Transform& frame = {});

// Returns the call by which MuJoCo, or else Newton, loads the file.
std::string loader_call(const LoadRequest& request, bool by_mujoco, const Transform& frame);

// Returns the model as the JSON of a scene. `python` is the worker's interpreter. Throws RunError.
std::string read_with_worker(const LoadRequest& request, Worker& worker, const std::string& python);

}  // namespace steel_sweep
