// What a page is made from. web/report.js reads it.
#pragma once

#include <map>

#include "lib/report/json/json_tree.h"

namespace steel_sweep {

// Reduces the runs of results.json to what the page shows. Only the settings that vary are kept.
class RunDigest {
 public:
  void add(const RunRecord& run);

  // `summary` has the other keys of results.json.
  JsonTree finish(const JsonTree& summary);

 private:
  struct Setting {
    std::vector<JsonTree> values;
    std::map<JsonTree, std::size_t> places;
    std::vector<std::size_t> levels;  // Each run's index into `values`.

    void add(const JsonTree& value);
  };

  void add_setting(const std::string& name, const JsonTree& value);
  void add_axes(JsonTree& results);
  JsonTree worlds_within_budget(WorldsRecord worlds);

  JsonTree runs_ = JsonTree::array(), metrics_ = JsonTree::array();
  std::map<std::pair<std::string, std::string>, std::size_t> metric_places_;  // By name and unit.
  Setting limits_;
  Names names_;
  std::map<std::string, Setting> settings_;
  std::size_t draws_shown_ = 0;
};

// Drops contacts, then whole recordings, until the replay fits. Returns how many recordings were
// dropped.
std::size_t trim_replay(JsonTree& replay, std::size_t most_bytes);

// These throw InputError, saying what is wrong, unless the page can draw the data.
void check_replay(const JsonTree& replay, const SourceLocation& place);
void check_cost_rows(const JsonTree& rows, const SourceLocation& place);

// `data` has the keys `title`, and `results` or `replay` or both.
std::string assemble_page(const JsonTree& data);

}  // namespace steel_sweep
