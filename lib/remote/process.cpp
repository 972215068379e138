#include "lib/remote/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "lib/base/error.h"

namespace steel_sweep {
namespace {

constexpr int kPollMilliseconds = 100;

std::vector<char*> pointers_to(Names& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void refuse_command(const Names& command, int error) {
  throw RunError(
      fmt::format("cannot start `{}`: {}", command[0], std::generic_category().message(error)));
}

// Sockets rather than pipes, because writing to a closed one need not raise SIGPIPE.
std::array<int, 2> make_sockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw RunError("cannot make a socket: " + std::generic_category().message(errno));
  return ends;
}

// Runs in the child, between fork and exec, where nothing may allocate.
[[noreturn]] void become(char* const* command, pid_t parent, int channel, int errors, int report) {
  setpgid(0, 0);  // So that its own children can be killed with it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(127);
  dup2(channel, STDIN_FILENO);
  dup2(channel, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  execvp(command[0], command);
  const int error = errno;
  _exit(write(report, &error, sizeof error) < 0 ? 126 : 127);
}

// Starts a command with its output on our standard error. Returns 0, or the error number.
int spawn(Names words, pid_t& id) {
  const std::vector<char*> pointers = pointers_to(words);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  const int error = posix_spawnp(&id, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

Process::Process(const Names& command) {
  const std::array<int, 2> channel = make_sockets();
  const std::array<int, 2> errors = make_sockets();
  channel_ = channel[0];
  errors_ = errors[0];
  std::promise<int> started;
  std::future<int> outcome = started.get_future();
  keeper_ = std::thread([&, promise = std::move(started)]() mutable {
    keep(command, channel[1], errors[1], promise);
  });
  const int error = outcome.get();
  if (error == 0) return;
  finish();
  close(channel_);
  close(errors_);
  refuse_command(command, error);
}

// The kernel kills the child when the thread that forked it ends, however that happens. So a
// dedicated thread forks the child, stays alive, and meanwhile drains the child's standard error.
void Process::keep(const Names& command, int channel, int errors, std::promise<int>& started) {
  Names words = command;
  const std::vector<char*> pointers = pointers_to(words);
  std::array<int, 2> report = {-1, -1};
  const pid_t parent = getpid();
  id_ = pipe2(report.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ == 0) become(pointers.data(), parent, channel, errors, report[1]);
  int error = id_ < 0 ? errno : 0;
  for (const int descriptor : {channel, errors, report[1]}) close(descriptor);
  if (id_ > 0 && read(report[0], &error, sizeof error) <= 0) error = 0;
  close(report[0]);
  std::future<void> released = released_.get_future();
  started.set_value(error);

  constexpr std::size_t kTail = 4096;
  std::array<char, kTail> block{};
  for (ssize_t count = 0; (count = read(errors_, block.data(), block.size())) > 0;) {
    const std::lock_guard lock(mutex_);
    error_tail_.append(block.data(), static_cast<std::size_t>(count));
    if (error_tail_.size() > kTail) error_tail_.erase(0, error_tail_.size() - kTail);
  }
  released.wait();
}

Process::~Process() {
  finish();
  close(channel_);
  close(errors_);
}

// Does not reap the child, so that its pid cannot pass to another process before `finish`.
bool Process::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

bool Process::wait_for(short event, const Patience& patience) const {
  while (true) {
    patience();
    const bool ended = has_ended();
    pollfd watched = {channel_, event, 0};
    if (poll(&watched, 1, ended ? 0 : kPollMilliseconds) > 0) return true;
    if (ended) return false;
  }
}

bool Process::send(std::string_view bytes, const Patience& patience) {
  while (!bytes.empty()) {
    if (!wait_for(POLLOUT, patience)) return false;
    const ssize_t count = ::send(channel_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count < 0 && errno != EAGAIN) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool Process::receive(std::string& bytes, const Patience& patience) {
  if (!wait_for(POLLIN, patience)) return false;
  std::array<char, 65536> block{};
  const ssize_t count = read(channel_, block.data(), block.size());
  if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
  // A process closes its files a moment before it ends, so wait briefly to learn its exit status.
  for (int tries = 0; count <= 0 && tries < 50 && !has_ended(); ++tries) poll(nullptr, 0, 10);
  return count > 0;
}

std::string Process::finish() {
  if (!status_) {
    int status = 0;
    if (id_ > 0) {
      kill(-id_, SIGKILL);
      kill(id_, SIGKILL);
      waitpid(id_, &status, 0);
    }
    status_ = status;
    shutdown(errors_, SHUT_RD);
    released_.set_value();
    keeper_.join();
  }
  if (WIFEXITED(*status_)) return fmt::format("exited with code {}", WEXITSTATUS(*status_));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(*status_),
                     strsignal(WTERMSIG(*status_)));
}

bool Process::wait_for_success() {
  while (!has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  finish();
  return status_ == 0;
}

std::string Process::last_words() {
  const std::lock_guard lock(mutex_);
  const std::string_view text =
      std::string_view(error_tail_).substr(0, error_tail_.find_last_not_of(" \r\n") + 1);
  return printable(trim(text.substr(text.rfind('\n') + 1)).substr(0, 300));
}

bool run_command(const Names& command) {
  pid_t id = 0;
  if (const int error = spawn(command, id); error != 0) refuse_command(command, error);
  int status = 0;
  return waitpid(id, &status, 0) == id && status == 0;
}

bool start_detached(const Names& command) {
  pid_t id = 0;
  return spawn(command, id) == 0;
}

}  // namespace steel_sweep
