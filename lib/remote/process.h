// A child process that we talk to, and that does not outlive us.
#pragma once

#include <sys/types.h>

#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "lib/base/text.h"

namespace steel_sweep {

class Process {
 public:
  // Called about ten times a second while the child keeps us waiting. It ends the wait by throwing.
  using Patience = std::function<void()>;

  // Throws RunError if the command cannot be started.
  explicit Process(const Names& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Kills the child and whatever it started.
  ~Process();

  // Both return false once the child has ended or closed its end. `receive` appends at least a
  // byte.
  bool send(std::string_view bytes, const Patience& patience);
  bool receive(std::string& bytes, const Patience& patience);

  // Kills the child if need be, and says how it ended, as in "was killed by signal 11".
  std::string finish();

  // Waits for a child that will end by itself, and returns whether it exited with code 0.
  bool wait_for_success();

  // Returns the last line that the child wrote to standard error.
  std::string last_words();

 private:
  void keep(const Names& command, int channel, int errors, std::promise<int>& started);
  bool wait_for(short event, const Patience& patience) const;
  bool has_ended() const;

  pid_t id_ = -1;
  int channel_ = -1;  // The child's standard input and output.
  int errors_ = -1;
  std::optional<int> status_;
  std::mutex mutex_;
  std::string error_tail_;
  std::promise<void> released_;
  std::thread keeper_;
};

// Runs a command to its end, with its output on our standard error. Returns whether it succeeded.
bool run_command(const Names& command);

// Starts a command that may outlive us. Returns whether it started.
bool start_detached(const Names& command);

}  // namespace steel_sweep
