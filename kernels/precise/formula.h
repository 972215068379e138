// The arithmetic of expressions, and a stack machine that runs a compiled one.
#pragma once

#include <algorithm>

#include "kernels/precise/list.h"
#include "kernels/precise/portable_math.h"

namespace steel_sweep::formula {

// clang-format off
enum class Unary : int {
  kNegate, kSame, kSin, kCos, kTan, kAsin, kAcos, kAtan, kExp, kLog, kLog2, kLog10, kSinh, kCosh,
  kTanh, kSqrt, kAbs, kFloor, kCeil, kRound, kSign
};

enum class Binary : int {
  kOr, kAnd, kEqual, kUnequal, kLess, kAtMost, kGreater, kAtLeast, kAdd, kSubtract, kMultiply,
  kDivide, kModulo, kPower, kAtan2, kHypot, kMin, kMax
};

SHARED_APART double apply(Unary operation, double x) {
  switch (operation) {
    case Unary::kNegate: return -x;
    case Unary::kSame: return x;
    case Unary::kSin: return portable::sin(x);
    case Unary::kCos: return portable::cos(x);
    case Unary::kTan: return portable::tan(x);
    case Unary::kAsin: return portable::asin(x);
    case Unary::kAcos: return portable::acos(x);
    case Unary::kAtan: return portable::atan(x);
    case Unary::kExp: return portable::exp(x);
    case Unary::kLog: return portable::log(x);
    case Unary::kLog2: return portable::log(x) / portable::log(2);
    case Unary::kLog10: return portable::log(x) / portable::log(10);
    case Unary::kSinh: return (portable::exp(x) - portable::exp(-x)) / 2;
    case Unary::kCosh: return (portable::exp(x) + portable::exp(-x)) / 2;
    case Unary::kTanh: return 1 - 2 / (portable::exp(2 * x) + 1);
    case Unary::kSqrt: return std::sqrt(x);
    case Unary::kAbs: return std::abs(x);
    case Unary::kFloor: return std::floor(x);
    case Unary::kCeil: return std::ceil(x);
    case Unary::kRound: return std::round(x);
    case Unary::kSign: return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x);
  }
  return kMissing;
}

// kMin and kMax return NaN if either operand is NaN, where std::min would hide it.
SHARED_APART double apply(Binary operation, double a, double b) {
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  switch (operation) {
    case Binary::kOr: return truth(a != 0 || b != 0);
    case Binary::kAnd: return truth(a != 0 && b != 0);
    case Binary::kEqual: return truth(a == b);
    case Binary::kUnequal: return truth(a != b);
    case Binary::kLess: return truth(a < b);
    case Binary::kAtMost: return truth(a <= b);
    case Binary::kGreater: return truth(a > b);
    case Binary::kAtLeast: return truth(a >= b);
    case Binary::kAdd: return a + b;
    case Binary::kSubtract: return a - b;
    case Binary::kMultiply: return a * b;
    case Binary::kDivide: return a / b;
    case Binary::kModulo: return a - b * std::floor(a / b);
    case Binary::kPower: return portable::pow(a, b);
    case Binary::kAtan2: return portable::atan2(a, b);
    case Binary::kHypot: return std::sqrt(a * a + b * b);
    case Binary::kMin: return b < a || std::isnan(b) ? b : a;
    case Binary::kMax: return b > a || std::isnan(b) ? b : a;
  }
  return kMissing;
}
// clang-format on

SHARED double clamped(double x, double low, double high) {
  return std::min(std::max(x, low), high);
}

enum class Action : int { kNumber, kVariable, kUnary, kBinary, kClamp, kJumpIfZero, kJump };

struct Instruction {
  Action action;
  int operand = 0;  // A variable's index, an operation, or the target of a jump.
  double number = 0;
};

// The stack must be as long as the code. value_of(index) gives a variable's value.
template <class ValueOf>
SHARED double run(List<const Instruction> code, List<double> stack, ValueOf value_of) {
  std::size_t height = 0;
  const auto pop = [&] { return stack[--height]; };
  for (std::size_t next = 0; next < code.size();) {
    const auto [action, operand, number] = code[next++];
    if (action == Action::kJump || action == Action::kJumpIfZero) {
      if (action == Action::kJump || pop() == 0) next = static_cast<std::size_t>(operand);
      continue;
    }
    double result = number;
    if (action == Action::kVariable) {
      result = value_of(operand);
    } else if (action == Action::kUnary) {
      result = apply(static_cast<Unary>(operand), pop());
    } else if (action != Action::kNumber) {
      const double last = pop();
      const double before = pop();
      result = action == Action::kClamp ? clamped(pop(), before, last)
                                        : apply(static_cast<Binary>(operand), before, last);
    }
    stack[height++] = result;
  }
  return pop();
}

}  // namespace steel_sweep::formula
