// A fixture that runs the real program, as a shell script or CI job does.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "tests/support/support.h"

namespace steel_sweep {

using Json = nlohmann::ordered_json;

struct Exit {
  int code = -1;
  std::string out, err;
};

// Each test works in a folder of its own.
class Program : public testing::Test {
 protected:
  pid_t start(Names words, const std::string& out = "stdout",
              const std::string& program = STEEL_SWEEP_PROGRAM, const std::string& err = "stderr") {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder_.path().c_str());
    posix_spawn_file_actions_addopen(&actions, 1, out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, err.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    words.insert(words.begin(), program);
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    pid_t child = 0;
    const int error =
        posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::runtime_error("cannot start the program");
    return child;
  }

  Exit finish(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, file("stdout"), file("stderr")};
  }

  Exit run(const Names& words) { return finish(start(words)); }
  std::string file(const std::string& name) { return contents_of(folder_.path() / name); }
  bool exists(const std::string& name) { return std::filesystem::exists(folder_.path() / name); }
  std::string write(const std::string& name, const std::string& text) {
    return folder_.write(name, text);
  }

  std::string path(const std::string& name) { return (folder_.path() / name).string(); }

  static std::string ball() { return source_path("scenes/ball.yaml"); }

 private:
  TemporaryFolder folder_;
};

}  // namespace steel_sweep
