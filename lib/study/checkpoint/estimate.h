// Estimates a sweep's time, memory and disk space before it starts.
#pragma once

#include "lib/study/checkpoint/run_stream.h"
#include "lib/study/run/run_plan.h"

namespace steel_sweep {

class Estimate : public Forecast {
 public:
  Estimate(const Engine& engine, int threads, Record record)
      : engine_(&engine), threads_(threads), record_(record) {}

  void add(const Plan& chunk);

 private:
  const Engine* engine_;
  int threads_;
  Record record_;
};

struct MemoryUse {
  int threads;
  Record record;
  bool timed;
};

// Throws InputError if the sweep would need more than the memory limit. Nothing is simulated.
void check_memory_for(const RunStream& run_stream, const MemoryUse& use);

}  // namespace steel_sweep
