#include "lib/input/expression.h"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <unordered_map>

#include "lib/base/portable_math.h"

namespace steel_sweep {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr std::string_view kNameCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.";

const std::map<std::string, double>& constants() {
  static const std::map<std::string, double> table = {
      {"pi", portable::kPi}, {"deg", portable::kPi / 180}, {"mm", 1e-3}};
  return table;
}

double truth(bool holds) { return holds ? 1 : 0; }
double modulo(double a, double b) { return a - b * std::floor(a / b); }

const std::map<std::string, Unary>& unary_functions() {
  static const std::map<std::string, Unary> table = {
      {"sin", portable::sin},
      {"cos", portable::cos},
      {"tan", portable::tan},
      {"asin", portable::asin},
      {"acos", portable::acos},
      {"atan", portable::atan},
      {"exp", portable::exp},
      {"log", portable::log},
      {"ln", portable::log},
      {"log2", [](double x) { return portable::log(x) / portable::log(2); }},
      {"log10", [](double x) { return portable::log(x) / portable::log(10); }},
      {"sinh", [](double x) { return (portable::exp(x) - portable::exp(-x)) / 2; }},
      {"cosh", [](double x) { return (portable::exp(x) + portable::exp(-x)) / 2; }},
      {"tanh", [](double x) { return 1 - 2 / (portable::exp(2 * x) + 1); }},
      {"sqrt", [](double x) { return std::sqrt(x); }},
      {"abs", [](double x) { return std::abs(x); }},
      {"floor", [](double x) { return std::floor(x); }},
      {"ceil", [](double x) { return std::ceil(x); }},
      {"round", [](double x) { return std::round(x); }},
      {"sign", [](double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); }}};
  return table;
}

const std::map<std::string, Binary>& binary_functions() {
  static const std::map<std::string, Binary> table = {
      {"atan2", portable::atan2},
      {"pow", portable::pow},
      {"mod", modulo},
      {"hypot", [](double a, double b) { return std::sqrt(a * a + b * b); }}};
  return table;
}

// A NaN among the arguments comes out, where std::min would hide it.
template <int Sign>
double extreme(const double* values, int count) {
  double best = values[0];
  for (int i = 1; i < count; ++i) {
    if (Sign * values[i] > Sign * best || std::isnan(values[i])) best = values[i];
  }
  return best;
}

Names function_names() {
  Names names = {"min", "max", "clamp"};
  for (const auto& entry : unary_functions()) names.push_back(entry.first);
  for (const auto& entry : binary_functions()) names.push_back(entry.first);
  return names;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Reads an unsigned decimal number, `1_000` and `010` included, and returns how many characters it
// took. One beyond a double's range comes out as NaN.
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
  if (error == std::errc::result_out_of_range) value = kNaN;
  return ends[static_cast<std::size_t>(end - digits.data()) - 1];
}

// muParser's grammar with our own arithmetic: its `^` calls the C library, and its `=` assigns.
class Formula {
 public:
  Formula(const std::string& text, const Place& place) {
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

 private:
  void define_language() {
    parser_.ClearFun();
    parser_.ClearConst();
    parser_.EnableBuiltInOprt(false);
    parser_.EnableOptimizer(false);
    parser_.DefineNameChars(kNameCharacters.data());
    define_operators();
    for (const auto& [name, value] : constants()) parser_.DefineConst(name, value);
    for (const auto& [name, function] : unary_functions()) parser_.DefineFun(name, function);
    for (const auto& [name, function] : binary_functions()) parser_.DefineFun(name, function);
    parser_.DefineFun("min", extreme<-1>);
    parser_.DefineFun("max", extreme<1>);
    parser_.DefineFun(
        "clamp",
        +[](double x, double low, double high) { return std::min(std::max(x, low), high); });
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
    const auto define = [&](const char* name, unsigned rank, Binary function) {
      parser_.DefineOprt(name, function, rank, rank == mu::prPOW ? mu::oaRIGHT : mu::oaLEFT);
    };
    define("||", mu::prLOR, [](double a, double b) { return truth(a != 0 || b != 0); });
    define("&&", mu::prLAND, [](double a, double b) { return truth(a != 0 && b != 0); });
    define("==", mu::prCMP, [](double a, double b) { return truth(a == b); });
    define("!=", mu::prCMP, [](double a, double b) { return truth(a != b); });
    define("<", mu::prCMP, [](double a, double b) { return truth(a < b); });
    define("<=", mu::prCMP, [](double a, double b) { return truth(a <= b); });
    define(">", mu::prCMP, [](double a, double b) { return truth(a > b); });
    define(">=", mu::prCMP, [](double a, double b) { return truth(a >= b); });
    define("+", mu::prADD_SUB, [](double a, double b) { return a + b; });
    define("-", mu::prADD_SUB, [](double a, double b) { return a - b; });
    define("*", mu::prMUL_DIV, [](double a, double b) { return a * b; });
    define("/", mu::prMUL_DIV, [](double a, double b) { return a / b; });
    define("%", mu::prMUL_DIV, modulo);
    define("^", mu::prPOW, portable::pow);
    define("**", mu::prPOW, portable::pow);
  }

  InputError explain(const std::string& text, const mu::ParserError& error,
                     const Place& place) const {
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
};

// Parsing costs far more than evaluating, and a sweep meets the same few texts again and again.
Formula& compiled(const std::string& text, const Place& place) {
  constexpr std::size_t kMostCached = 1024;
  thread_local std::unordered_map<std::string, std::unique_ptr<Formula>> cache;
  if (const auto found = cache.find(text); found != cache.end()) return *found->second;
  if (cache.size() >= kMostCached) cache.clear();
  return *cache.emplace(text, std::make_unique<Formula>(text, place)).first->second;
}

[[noreturn]] void refuse_name(const std::string& name, const Scope& scope, const Place& place) {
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

double evaluate(const std::string& text, const Scope& scope, const Place& place) {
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

Names names_in(const std::string& text, const Place& place) {
  Names names;
  for (const auto& entry : compiled(text, place).variables()) names.push_back(entry.first);
  return names;
}

void check_variable_name(const std::string& name, const Place& place) {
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
