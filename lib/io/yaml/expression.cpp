#include "lib/io/yaml/expression.h"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <unordered_map>

namespace steel_sweep {
namespace {

using formula::Action;
using formula::Binary;
using formula::Instruction;
using formula::Unary;

constexpr std::string_view kNameCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.";

const std::map<std::string, double>& constants() {
  static const std::map<std::string, double> table = {
      {"pi", portable::kPi}, {"deg", portable::kPi / 180}, {"mm", 1e-3}};
  return table;
}

// muParser knows a function by its address, so each operation has a function of its own.
template <class Signature>
struct Operation {
  Signature* function;
  Instruction instruction;
};
using OneArgument = Operation<double(double)>;
using TwoArguments = Operation<double(double, double)>;
using AnyArguments = Operation<double(const double*, int)>;

template <Unary Which>
constexpr OneArgument kUnary = {[](double x) { return apply(Which, x); },
                                {Action::kUnary, static_cast<int>(Which)}};
template <Binary Which>
constexpr TwoArguments kBinary = {[](double a, double b) { return apply(Which, a, b); },
                                  {Action::kBinary, static_cast<int>(Which)}};
template <Binary Which>
constexpr AnyArguments kFolded = {[](const double* values, int count) {
                                    return std::accumulate(values + 1, values + count, values[0],
                                                           kBinary<Which>.function);
                                  },
                                  kBinary<Which>.instruction};

const std::map<std::string, OneArgument>& unary_functions() {
  using enum Unary;
  static const std::map<std::string, OneArgument> table = {
      {"sin", kUnary<kSin>},     {"cos", kUnary<kCos>},     {"tan", kUnary<kTan>},
      {"asin", kUnary<kAsin>},   {"acos", kUnary<kAcos>},   {"atan", kUnary<kAtan>},
      {"exp", kUnary<kExp>},     {"log", kUnary<kLog>},     {"ln", kUnary<kLog>},
      {"log2", kUnary<kLog2>},   {"log10", kUnary<kLog10>}, {"sinh", kUnary<kSinh>},
      {"cosh", kUnary<kCosh>},   {"tanh", kUnary<kTanh>},   {"sqrt", kUnary<kSqrt>},
      {"abs", kUnary<kAbs>},     {"floor", kUnary<kFloor>}, {"ceil", kUnary<kCeil>},
      {"round", kUnary<kRound>}, {"sign", kUnary<kSign>}};
  return table;
}

const std::map<std::string, TwoArguments>& binary_functions() {
  using enum Binary;
  static const std::map<std::string, TwoArguments> table = {{"atan2", kBinary<kAtan2>},
                                                            {"pow", kBinary<kPower>},
                                                            {"mod", kBinary<kModulo>},
                                                            {"hypot", kBinary<kHypot>}};
  return table;
}

Names function_names() {
  Names names = {"min", "max", "clamp"};
  for (const auto& entry : unary_functions()) names.push_back(entry.first);
  for (const auto& entry : binary_functions()) names.push_back(entry.first);
  return names;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Reads an unsigned decimal number, `1_000` and `010` included, and returns how many characters it
// took. A number beyond a double's range comes out as NaN.
std::size_t read_literal(std::string_view text, double& value) {
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return 0;
  std::string digits;
  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '_' && is_digit(text[i - 1]) && i + 1 < text.size() && is_digit(text[i + 1]))
      continue;
    if (!is_digit(text[i]) && std::string_view(".eE+-").find(text[i]) == std::string::npos) break;
    digits += text[i];
    ends.push_back(i + 1);
  }
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc::invalid_argument) return 0;
  if (error == std::errc::result_out_of_range) value = kMissing;
  return ends[static_cast<std::size_t>(end - digits.data()) - 1];
}

// Uses muParser's grammar with our own operators, because muParser's `^` calls the C library and
// its `=` assigns.
class Formula {
 public:
  Formula(const std::string& text, const SourceLocation& place) {
    define_language();
    try {
      parser_.SetExpr(text);
      parser_.Eval();
    } catch (const mu::ParserError& error) {
      throw explain(text, error, place);
    }
    if (parser_.GetNumResults() != 1) {
      throw InputError(place, fmt::format("`{}` is several values, not one", text),
                       "write decimals with a point and no thousands commas, and lists in [ ]");
    }
  }

  std::map<std::string, double>& variables() { return variables_; }
  double value() const { return parser_.Eval(); }

  // Translates muParser's bytecode. load(name) gives the instruction for a variable.
  std::vector<Instruction> code(const LoadVariable& load) const {
    const mu::SToken* tokens = parser_.GetByteCode().GetBase();
    std::vector<Instruction> code;
    std::vector<int> starts;  // The index of each token's first instruction.
    for (int index = 0; tokens[index].Cmd != mu::cmEND; ++index) {
      starts.push_back(static_cast<int>(code.size()));
      translate(tokens[index], index, load, code);
    }
    for (Instruction& jump : code) {
      if (jump.action == Action::kJump || jump.action == Action::kJumpIfZero)
        jump.operand = jump.operand < std::ssize(starts) ? at(starts, jump.operand)
                                                         : static_cast<int>(code.size());
    }
    return code;
  }

 private:
  // A jump's operand is left as a token index, which code() converts to an instruction index.
  void translate(const mu::SToken& token, int index, const LoadVariable& load,
                 std::vector<Instruction>& code) const {
    if (token.Cmd == mu::cmVAL) {
      code.push_back({Action::kNumber, 0, token.Val.data2});
    } else if (token.Cmd == mu::cmVAR) {
      for (const auto& [name, value] : variables_) {
        if (&value == token.Val.ptr) code.push_back(load(name));
      }
    } else if (token.Cmd == mu::cmFUNC) {
      // A negative count marks a variadic function, which becomes a chain of binary operations.
      const int repeats = token.Fun.argc < 0 ? -token.Fun.argc - 1 : 1;
      code.insert(code.end(), static_cast<std::size_t>(repeats),
                  instructions_.at(token.Fun.cb._pRawFun));
    } else if (token.Cmd == mu::cmIF || token.Cmd == mu::cmELSE) {
      code.push_back({token.Cmd == mu::cmIF ? Action::kJumpIfZero : Action::kJump,
                      index + token.Oprt.offset + 1});
    } else if (token.Cmd != mu::cmENDIF) {
      throw std::logic_error(fmt::format("muParser used the unknown code {}", +token.Cmd));
    }
  }

  template <class Signature>
  Signature* known(const Operation<Signature>& operation) {
    instructions_.emplace(reinterpret_cast<mu::erased_fun_type>(operation.function),
                          operation.instruction);
    return operation.function;
  }

  void define_language() {
    parser_.ClearFun();
    parser_.ClearConst();
    parser_.ClearInfixOprt();
    parser_.EnableBuiltInOprt(false);
    parser_.EnableOptimizer(false);
    parser_.DefineNameChars(kNameCharacters.data());
    define_operators();
    for (const auto& [name, value] : constants()) parser_.DefineConst(name, value);
    for (const auto& [name, function] : unary_functions()) parser_.DefineFun(name, known(function));
    for (const auto& [name, function] : binary_functions())
      parser_.DefineFun(name, known(function));
    parser_.DefineFun("min", known(kFolded<Binary::kMin>));
    parser_.DefineFun("max", known(kFolded<Binary::kMax>));
    parser_.DefineFun("clamp",
                      known<double(double, double, double)>({formula::clamped, {Action::kClamp}}));
    parser_.AddValIdent([](const char* text, int* position, double* value) {
      const std::size_t length = read_literal(text, *value);
      *position += static_cast<int>(length);
      return length > 0 ? 1 : 0;
    });
    parser_.SetVarFactory(
        [](const char* name, void* self) { return &static_cast<Formula*>(self)->variables_[name]; },
        this);
  }

  void define_operators() {
    using enum Binary;
    const auto define = [&](const char* name, unsigned rank, const TwoArguments& operation) {
      parser_.DefineOprt(name, known(operation), rank,
                         rank == mu::prPOW ? mu::oaRIGHT : mu::oaLEFT);
    };
    define("||", mu::prLOR, kBinary<kOr>);
    define("&&", mu::prLAND, kBinary<kAnd>);
    define("==", mu::prCMP, kBinary<kEqual>);
    define("!=", mu::prCMP, kBinary<kUnequal>);
    define("<", mu::prCMP, kBinary<kLess>);
    define("<=", mu::prCMP, kBinary<kAtMost>);
    define(">", mu::prCMP, kBinary<kGreater>);
    define(">=", mu::prCMP, kBinary<kAtLeast>);
    define("+", mu::prADD_SUB, kBinary<kAdd>);
    define("-", mu::prADD_SUB, kBinary<kSubtract>);
    define("*", mu::prMUL_DIV, kBinary<kMultiply>);
    define("/", mu::prMUL_DIV, kBinary<kDivide>);
    define("%", mu::prMUL_DIV, kBinary<kModulo>);
    define("^", mu::prPOW, kBinary<kPower>);
    define("**", mu::prPOW, kBinary<kPower>);
    parser_.DefineInfixOprt("-", known(kUnary<Unary::kNegate>));
    parser_.DefineInfixOprt("+", known(kUnary<Unary::kSame>));
  }

  InputError explain(const std::string& text, const mu::ParserError& error,
                     const SourceLocation& place) const {
    for (const auto& [name, value] : variables_) {
      if (text.find(name + "(") != std::string::npos) {
        return {place, fmt::format("there is no function `{}`", name),
                suggest(name, function_names())};
      }
    }
    if (error.GetToken().starts_with('='))
      return {place, fmt::format("cannot read the `=` in `{}`", text), "compare with `==`"};
    const bool unbalanced = std::ranges::count(text, '(') != std::ranges::count(text, ')');
    return {place, fmt::format("cannot read `{}` as a number: {}", text, error.GetMsg()),
            unbalanced
                ? "match the brackets; inside [ ] or { }, quote an expression that holds a comma"
                : "write a number or an expression, such as 0.5, 1/240 or 60 * deg"};
  }

  mu::Parser parser_;
  std::map<std::string, double> variables_;
  std::map<mu::erased_fun_type, Instruction> instructions_;
};

// Parsing costs far more than evaluating, and a sweep meets the same few texts again and again.
Formula& compiled(const std::string& text, const SourceLocation& place) {
  constexpr std::size_t kMaxCached = 1024;
  thread_local std::unordered_map<std::string, std::unique_ptr<Formula>> cache;
  if (const auto found = cache.find(text); found != cache.end()) return *found->second;
  if (cache.size() >= kMaxCached) cache.clear();
  return *cache.emplace(text, std::make_unique<Formula>(text, place)).first->second;
}

[[noreturn]] void refuse_name(const std::string& name, const Scope& scope,
                              const SourceLocation& place) {
  if (contains({"inf", ".inf", "infinity", "nan", ".nan"}, to_lower(name))) {
    throw InputError(place, fmt::format("`{}` is not a finite number", name),
                     "give a finite value; a limit that can be switched off takes `none`");
  }
  Names known;
  for (const auto& entry : scope.entries()) known.push_back(entry.first);
  for (const auto& entry : constants()) known.push_back(entry.first);
  throw InputError(place, fmt::format("expected a number, and `{}` is not the name of one", name),
                   suggest(name, known));
}

}  // namespace

void Scope::set(std::string_view name, double value) {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  if (found == entries_.end()) {
    entries_.emplace_back(name, value);
  } else {
    found->second = value;
  }
}

const double* Scope::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  return found == entries_.end() ? nullptr : &found->second;
}

double evaluate(const std::string& text, const Scope& scope, const SourceLocation& place) {
  const bool negative = text.starts_with('-');
  const std::string_view digits = std::string_view(text).substr(negative ? 1 : 0);
  double literal = 0;
  if (!digits.empty() && read_literal(digits, literal) == digits.size()) {
    return negative ? -literal : literal;
  }
  Formula& formula = compiled(text, place);
  for (auto& [name, value] : formula.variables()) {
    const double* given = scope.find(name);
    if (given == nullptr) refuse_name(name, scope, place);
    value = *given;
  }
  return formula.value();
}

std::vector<Instruction> compile_expression(const std::string& text, const SourceLocation& place,
                                            const LoadVariable& load) {
  return compiled(text, place).code(load);
}

Names names_in(const std::string& text, const SourceLocation& place) {
  Names names;
  for (const auto& entry : compiled(text, place).variables()) names.push_back(entry.first);
  return names;
}

void check_variable_name(const std::string& name, const SourceLocation& place) {
  if (name.empty() || is_digit(name[0]) || name.find('.') != std::string::npos ||
      name.find_first_not_of(kNameCharacters) != std::string::npos) {
    throw InputError(place, fmt::format("`{}` cannot be used as a name in expressions", name),
                     "use letters a to z, digits and _, and do not start with a digit");
  }
  static const Names functions = function_names();
  if (constants().contains(name) || contains(functions, name)) {
    throw InputError(place, fmt::format("`{}` already has a meaning in expressions", name),
                     "choose another name");
  }
}

}  // namespace steel_sweep
