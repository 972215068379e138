// The terminal: results on standard output; progress and messages on standard error.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "lib/base/stopwatch.h"
#include "lib/report/tables/table.h"

namespace steel_sweep {

// Colour and a width only if standard output is a terminal. NO_COLOR is honoured.
Terminal output_terminal();

// Whether a person is watching, with a screen on which a browser could open.
bool has_desktop();

// Throws RunError if the text cannot be written.
void print_result(std::string_view text);
void print_message(std::string_view line);
void print_note(const std::string& note);

// From here on Ctrl-C and SIGTERM make ProgressLine::update throw Interrupted. A second one ends
// the program at once.
void catch_interrupts();

// The EngineSetup::waiting callback. It handles Ctrl-C, and explains a long wait once.
void wait_for_engine(double seconds);

// One line that redraws itself, with the time left. It shows only on a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(std::string_view activity, double done);
  auto reporter() {
    return [this](std::string_view activity, double done) { update(activity, done); };
  }

 private:
  bool visible_;
  std::mutex mutex_;
  std::string activity_;
  Stopwatch since_activity_;
  Stopwatch since_drawn_;
};

}  // namespace steel_sweep
