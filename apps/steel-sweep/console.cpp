#include "apps/steel-sweep/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "lib/base/error.h"

namespace steel_sweep {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

std::atomic<bool> interrupted = false;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

// Nothing can be done about a message that cannot be shown.
void write_error(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace

Terminal output_terminal() {
  if (!is_capable_terminal(STDOUT_FILENO)) return {};
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) size.ws_col = 0;
  return {environment("NO_COLOR").empty(), size.ws_col};
}

bool has_desktop() {
  return isatty(STDOUT_FILENO) != 0 &&
         !(environment("DISPLAY").empty() && environment("WAYLAND_DISPLAY").empty());
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

// Clears the line first, because a progress line may be showing.
void print_message(std::string_view line) {
  write_error((is_capable_terminal(STDERR_FILENO) ? kClearLine : "") + std::string(line) + "\n");
}

void print_note(const std::string& note) {
  print_message((note.starts_with("warning: ") ? "" : "note: ") + printable(note));
}

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) {
    if (interrupted.exchange(true)) _exit(130);
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Exceeding a file size quota should fail the write, as a full disk does, and not kill us.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

void wait_for_engine(double seconds) {
  constexpr double kLongWait = 15;  // s
  static std::atomic<bool> explained = false;
  if (interrupted) throw Interrupted();
  if (seconds < kLongWait || explained.exchange(true)) return;
  print_message(
      "note: waiting for an engine; Newton compiles for a minute or more on a solver's first use");
}

ProgressLine::ProgressLine() : visible_(is_capable_terminal(STDERR_FILENO)) {}

ProgressLine::~ProgressLine() {
  if (visible_) write_error(kClearLine);
}

void ProgressLine::update(std::string_view activity, double done) {
  constexpr double kRedrawSeconds = 0.1;
  constexpr std::size_t kBarWidth = 24;
  if (interrupted) throw Interrupted();
  if (!visible_) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock.owns_lock()) return;
  if (activity != activity_) {
    activity_ = activity;
    since_activity_ = {};
  }
  if (since_drawn_.seconds() < kRedrawSeconds) return;
  since_drawn_ = {};
  done = std::clamp(done, 0.0, 1.0);
  const std::string bar(static_cast<std::size_t>(done * kBarWidth), '#');
  const std::string eta =
      done > 0 ? "  ETA " + describe_duration(since_activity_.seconds() * (1 - done) / done) : "";
  write_error(fmt::format("{}{} [{:.<{}}] {:3.0f}%{}", kClearLine, activity, bar, kBarWidth,
                          100 * done, eta));
}

}  // namespace steel_sweep
