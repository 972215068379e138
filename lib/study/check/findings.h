// The notes, warnings and errors that the checks report.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lib/io/scene/scene.h"

namespace steel_sweep {

enum class Level { kNote, kWarning, kError };

inline const char* name_of(Level level) {
  constexpr std::array<const char*, 3> kNames = {"note", "warning", "error"};
  return kNames.at(static_cast<std::size_t>(level));
}

struct Finding {
  Level level = Level::kNote;
  std::string code;
  std::string where;    // The body or joint.
  std::string message;  // The cause and the remedy.
  SourceLocation place;
};

// Of the copies that `repeat` made, only the first is reported for each fault.
class Findings {
 public:
  void add(Level level, const std::string& code, const SceneBody& body, std::string message) {
    if (is_new(code, body))
      list_.push_back({level, code, body.name, std::move(message), body.place});
  }
  void add_on_joint(Level level, const std::string& code, const SceneBody& body,
                    std::string message) {
    if (is_new(code, body))
      list_.push_back({level, code, joint_name(body), std::move(message), body.place});
  }

  const std::vector<Finding>& list() const { return list_; }

 private:
  bool is_new(const std::string& code, const SceneBody& body) {
    constexpr int kMaxOfAKind = 20;
    return seen_.emplace(code, body.group).second && ++counts_[code] <= kMaxOfAKind;
  }

  std::set<std::pair<std::string, std::string>> seen_;
  std::map<std::string, int> counts_;
  std::vector<Finding> list_;
};

}  // namespace steel_sweep
