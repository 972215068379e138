// Arithmetic wherever a number goes.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/precise/formula.h"
#include "lib/base/error.h"
#include "lib/base/text.h"

namespace steel_sweep {

// The named numbers that an expression sees, besides `pi`, `deg` and `mm`.
class Scope {
 public:
  using Entry = std::pair<std::string, double>;

  void set(std::string_view name, double value);
  const double* find(std::string_view name) const;
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

// Throws InputError at `place` for bad syntax or an unknown name. The result may be non-finite.
double evaluate(const std::string& text, const Scope& scope, const SourceLocation& place);

// compile_expression makes code for formula::run, which gives the same bits as `evaluate`.
using LoadVariable = std::function<formula::Instruction(const std::string& name)>;
std::vector<formula::Instruction> compile_expression(const std::string& text,
                                                     const SourceLocation& place,
                                                     const LoadVariable& load);

// The variables that an expression uses.
Names names_in(const std::string& text, const SourceLocation& place);

// Throws unless `name` can stand for a number in expressions.
void check_variable_name(const std::string& name, const SourceLocation& place);

}  // namespace steel_sweep
