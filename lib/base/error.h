// The three ways in which a command ends early. Each has its own exit code.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace steel_sweep {

// A file, or a command-line argument, that the user wrote.
struct Source {
  std::string name;
  std::string text;
};

// Lines and columns count from 1, columns in bytes; line 0 means the source as a whole.
struct SourceLocation {
  std::shared_ptr<const Source> source;
  int line = 0;
  int column = 0;
};

SourceLocation place_named(std::string name);

// "file:line:column"
std::string describe(const SourceLocation& place);

// Bad usage or input. `what()` gives the place, the cause, the source line and the remedy.
class InputError : public std::runtime_error {
 public:
  InputError(const SourceLocation& place, const std::string& cause, const std::string& remedy);

  // There are several messages if an ErrorList threw this error.
  const std::vector<std::string>& messages() const { return *messages_; }
  // The place and the cause of the first error, on one line.
  std::string first_line() const { return messages()[0].substr(0, messages()[0].find('\n')); }

 private:
  friend class ErrorList;
  explicit InputError(std::vector<std::string> messages);

  std::shared_ptr<const std::vector<std::string>> messages_;
};

// Gathers the errors of parts that do not depend on each other, so that one attempt shows them all.
class ErrorList {
 public:
  // Calls `read`. If that throws an InputError, keeps the error and returns false.
  template <class Read>
  bool attempt(const Read& read) {
    try {
      read();
      return true;
    } catch (const InputError& error) {
      if (!first_) first_ = std::current_exception();
      add(error);
    }
    return false;
  }

  // Keeps an error. Throws at once when the list reaches its maximum length.
  void add(const InputError& error);
  bool is_empty() const { return messages_.empty(); }

  // Throws the gathered errors, if there are any.
  void raise() const;

 private:
  std::exception_ptr first_;  // A lone error keeps its type.
  std::vector<std::string> messages_;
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
