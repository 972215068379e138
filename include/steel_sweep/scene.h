// A scene, built in code. Its keys are those of a scene file, which the manual lists.
#pragma once

#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace steel_sweep::sim {

// A number, a flag, a word or expression, a list of values, or keys with their values.
struct Value {
  enum class Kind { kText, kList, kMap };

  Value(const char* word) : text(word) {}
  Value(std::string word) : text(std::move(word)) {}
  Value(bool flag) : text(flag ? "true" : "false") {}
  Value(double number);
  template <class Whole, std::enable_if_t<std::is_integral_v<Whole>, int> = 0>
  Value(Whole number) : text(std::to_string(number)) {}
  Value(std::initializer_list<Value> list) : kind(Kind::kList), items(list) {}
  Value(std::vector<Value> list) : kind(Kind::kList), items(std::move(list)) {}
  Value(const std::vector<std::pair<std::string, Value>>& entries);

  Kind kind = Kind::kText;
  std::string text;
  std::vector<Value> items;
  std::vector<std::string> keys;  // The key of each item, for a map.
};

using Keys = std::vector<std::pair<std::string, Value>>;

// A scene is not checked until it is given to Worlds.
struct Scene {
  Keys keys;  // Such as `ground`, `gravity`, `material`, `duration` or `import`.
  std::vector<Keys> bodies;
  Keys metrics;  // Each metric's name, with its Keys.

  void add_body(const std::string& name, Keys body) {
    body.emplace_back("name", name);
    bodies.push_back(std::move(body));
  }
  void add_metric(const std::string& name, const Keys& metric) {
    metrics.emplace_back(name, metric);
  }
};

}  // namespace steel_sweep::sim
