// The three ways in which a command ends early. Each has its own exit code.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace steel_sweep {

// A file, or a command-line argument, that the user wrote.
struct Source {
  std::string name;
  std::string text;
};

// Lines and columns count from 1, columns in bytes; line 0 means the source as a whole.
struct Place {
  std::shared_ptr<const Source> source;
  int line = 0;
  int column = 0;
};

Place place_named(std::string name);

// "file:line:column"
std::string describe(const Place& place);

// Bad usage or input. `what()` gives the place, the cause, the source line and the remedy.
class InputError : public std::runtime_error {
 public:
  InputError(const Place& place, const std::string& cause, const std::string& remedy);
};

// The input is fine, but the machine could not run it or write the results.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace steel_sweep
