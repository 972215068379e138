// What a page is made from. web/report.js reads it.
#pragma once

#include <map>

#include "lib/report/json/json_tree.h"

namespace steel_sweep {

// Keeps of each run of results.json only what the page shows: of its settings, those that vary.
class RunDigest {
 public:
  void add(const RunRecord& run);

  // `summary` has the other keys of results.json.
  JsonTree finish(const JsonTree& summary);

 private:
  struct Setting {
    std::vector<JsonTree> values;
    std::map<JsonTree, std::size_t> places;
    std::vector<std::size_t> levels;  // Of each run, in `values`.

    void add(const JsonTree& value);
  };

  void add_setting(const std::string& name, const JsonTree& value);
  void add_axes(JsonTree& results);

  JsonTree runs_ = JsonTree::array(), metrics_ = JsonTree::array();
  std::map<std::pair<std::string, std::string>, std::size_t> metric_places_;  // By name and unit.
  Setting limits_;
  Names names_;
  std::map<std::string, Setting> settings_;
};

// Drops contacts, and then whole recordings, until the rest fit. Returns how many recordings went.
std::size_t trim_replay(JsonTree& replay, std::size_t most_bytes);

// Throws InputError, saying what is wrong, unless the page can draw it.
void check_replay(const JsonTree& replay, const SourceLocation& place);
void check_cost_rows(const JsonTree& rows, const SourceLocation& place);

// Has the keys `title`, and `results` or `replay` or both.
std::string assemble_page(const JsonTree& data);

}  // namespace steel_sweep
