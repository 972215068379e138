// The conversation with a worker, over its standard input and output.
//
// We first send the worker's own source, and it answers with a greeting. Then each message is one
// line of JSON followed by as many raw bytes as its `bytes` says, which hold doubles. A reply
// repeats its request's `turn`, and has `warnings`, and `error` if the engine raised one.
//
//   describe        family, classes, device               → versions, gpu, solvers
//   build           family, batch, scene, ...; starts     →
//   advance         batch, steps, changes, shape; tables  → seconds
//   reset           batch, world; its start               →
//   set_parameters  batch, world, scene                   →
//   read            batch                                 → overflowed, ...; engine.py's arrays
//   measure         batch                                 → memory
//   import          path, reader, loader, arguments, ...  → scene, watched
//   capture         path, arguments, duration, builder    → scene, settings, end
//   decompose       points; the points, then triangles    → the points of the parts
//
// A worker for controllers runs controller_host.py, and knows two other requests:
//
//   build           file, class, arguments, model         → printed, failure?
//   act             time; the state                       → the same, and the commands' names;
//   those
//
// Any request may list under `drop` the batches that are no longer needed.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <vector>

#include "lib/base/stopwatch.h"
#include "lib/remote/process.h"
#include "lib/remote/setup.h"
#include "lib/sim/engine.h"

namespace steel_sweep {

struct Message {  // NOLINT(bugprone-exception-escape): only if freeing the JSON runs out of memory.
  nlohmann::ordered_json header;
  std::vector<double> numbers = {};
};

// Parses a reply's header. Returns null unless the line is a valid reply to request number `turn`.
nlohmann::ordered_json read_reply_header(std::string_view line, int turn);

// Manages one worker process, which is started when first needed, and again after a failure. Hold
// `mutex` for everything but `users`.
class Worker {
 public:
  // `module` is the one whose `main` the process runs.
  explicit Worker(EngineSetup setup, std::string module = "serve")
      : setup_(std::move(setup)), module_(std::move(module)) {}

  // Throws EngineFailure.
  Message call(Message request);

  // Ends the process, for a reply that makes no sense, and throws EngineFailure.
  [[noreturn]] void reject(const std::string& complaint);

  // Whether a batch that was built here is still here. It is gone if the process has ended since.
  bool holds(int batch) const;
  int latest_batch() const { return next_batch_ - 1; }
  void drop_batch(int batch);

  std::mutex mutex;
  std::atomic<int> users = 0;

 private:
  void start();
  void send(std::string_view bytes);
  std::string take(std::size_t count);
  std::string take_line();
  void receive_more();
  void check_patience();
  [[noreturn]] void report_end();
  Message exchange(Message request);

  EngineSetup setup_;
  std::string module_;
  std::unique_ptr<Process> process_;
  std::string received_;
  Stopwatch waited_;
  int turn_ = 0;
  int first_batch_ = 0;  // The first batch built in the present process.
  int next_batch_ = 0;
  std::vector<int> dropped_;
};

}  // namespace steel_sweep
