#include "lib/study/sweep/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/caps.h"
#include "lib/io/files/digest.h"
#include "lib/io/files/encoding.h"
#include "lib/io/files/files.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/yaml.h"
#include "lib/sim/solvers.h"
#include "lib/study/sweep/run_source.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

std::vector<Node> entries_of(const Node* block, const std::string& what) {
  if (block == nullptr) return {};
  expect_map(*block, what);
  for (const Node& entry : block->items) refuse_debris(entry);
  return block->items;
}

void refuse_loose_settings(const Node& map) {
  for (const Node& entry : map.items) {
    if (find_any_option(entry.key) == nullptr) continue;
    throw InputError(entry.key_place, fmt::format("`{}` is a setting", entry.key),
                     "put it under `set`, or its values under `grid`");
  }
}

CostRequest read_cost(const Node& node) {
  expect_keys(node, {"worlds", "rounds"}, "`cost`");
  CostRequest cost;
  if (const Node* worlds = node.find("worlds")) {
    cost.worlds.clear();
    for (const Node* item : one_or_many(*worlds)) {
      const auto count = static_cast<int>(read_integer(*item, {}, {1, 1 << 30}));
      if (count > cap(Cap::kWorlds))
        refuse_excess(Cap::kWorlds, item->place, fmt::format("this cell has {} worlds", count),
                      "time fewer");
      if (std::ranges::find(cost.worlds, count) != cost.worlds.end()) {
        throw InputError(item->place, fmt::format("{} is listed twice", count), "keep one");
      }
      cost.worlds.push_back(count);
    }
  }
  if (const Node* rounds = node.find("rounds")) {
    cost.rounds = static_cast<int>(read_integer(*rounds, {}, {1, 1000}));
  }
  return cost;
}

Gate read_gate(const Node& node) {
  return static_cast<Gate>(std::ranges::find(gate_names(), read_choice(node, gate_names())) -
                           gate_names().begin());
}

void add_errors_of_runs(const Sweep& sweep, ErrorList& errors) {
  const Catalog catalog;
  try {
    errors.attempt([&] { RunSource(sweep, {}, catalog).next(256); });
  } catch (const RunError&) {
    return;  // Only the engine can tell of an external solver's options.
  }
}

Document load_document(const fs::path& file, const SourceLocation& named_at) {
  return is_model_file(file) ? scene_importing(file, named_at) : load_yaml(file, named_at);
}

class SweepReader {
 public:
  SweepReader(Document document, const Importer& importer)
      : document_(std::move(document)), importer_(importer) {
    sweep_.inputs.push_back({document_.path.string(), document_.sha256});
    sweep_.import_options = importer.options;
  }

  Sweep read() {
    const Node& root = document_.root;
    if (root.kind == Node::Kind::kEmpty) {
      throw InputError(root.place, "the file is empty", "a sweep starts with `scene: PATH`");
    }
    const bool is_scene = root.find("bodies") != nullptr || root.find("cloth") != nullptr ||
                          root.find("import") != nullptr;
    if (is_scene && root.find("scene") == nullptr) {
      sweep_.variants.emplace_back().scene = inline_scene(root);
      return std::move(sweep_);
    }
    if (root.find("program") != nullptr ||
        (root.find("runs") != nullptr && root.find("format") != nullptr))
      throw InputError(place_named(document_.path.string()), "these are results, not a sweep",
                       "give them to `steel-sweep view` or `steel-sweep compare`");
    if (root.find("fit") != nullptr && root.find("logs") != nullptr)
      throw InputError(root.find("fit")->key_place, "this is a fit, not a sweep",
                       "give it to `steel-sweep fit`");
    expect_known_format(root);
    refuse_loose_settings(root);
    ErrorList errors;
    errors.attempt([&] { expect_keys(root, sweep_keys(), "a sweep"); });
    if (root.find("scene") == nullptr && root.find("variants") == nullptr) errors.raise();
    const bool has_runs = errors.attempt([&] {
      if (const Node* options = root.find("import_options")) add_own_import_options(*options);
      sweep_.top = read_layer(root);
      read_variants(root.find("variants"));
    });
    if (const Node* gate = root.find("gate"))
      errors.attempt([&] { sweep_.gate = read_gate(*gate); });
    if (const Node* codes = root.find("allow")) {
      errors.attempt([&] {
        for (const Node* code : one_or_many(*codes)) allow(sweep_, read_text(*code), code->place);
      });
    }
    if (const Node* cost = root.find("cost"))
      errors.attempt([&] { sweep_.cost = read_cost(*cost); });
    if (const Node* search = root.find("search")) {
      errors.attempt([&] { entries_of(search, "settings and their allowed values"); });
      sweep_.search = *search;
    }
    errors.attempt([&] { read_goal_and_budget(root); });
    if (const Node* block = root.find("tolerances"); block != nullptr && has_runs)
      errors.attempt([&] { sweep_.tolerances = read_metric_tolerances(*block, metric_names()); });
    if (has_runs && !errors.is_empty()) add_errors_of_runs(sweep_, errors);
    errors.raise();
    return std::move(sweep_);
  }

 private:
  Names metric_names() const {
    std::set<std::string> names;
    const auto add = [&](const Node* block) {
      if (block == nullptr) return;
      for (const Node& metric : block->items) names.insert(metric.key);
    };
    add(document_.root.find("metrics"));
    for (const Layer& variant : sweep_.variants) {
      add(variant.metrics ? &*variant.metrics : nullptr);
      add(variant.scene->root.find("metrics"));
    }
    return {names.begin(), names.end()};
  }

  void read_goal_and_budget(const Node& root) {
    expect_at_most_one(root, "minimize", "maximize");
    for (const std::string key : {"minimize", "maximize"}) {
      if (const Node* metric = root.find(key))
        sweep_.goal = {read_text(*metric), key == "maximize", metric->place};
    }
    if (const Node* budget = root.find("budget"))
      sweep_.budget = static_cast<std::size_t>(read_integer(*budget, {}, {4, 20000}));
  }

  // Adds the sweep's own import options. The command line's take precedence.
  void add_own_import_options(const Node& map) {
    expect_keys(map, import_option_keys(), "`import_options`");
    ImportOptions from_sweep;
    read_import_options(map, document_.path.parent_path(), from_sweep);
    add_import_options(importer_.options, from_sweep);
    sweep_.import_options = importer_.options;
  }

  std::shared_ptr<const SceneSource> resolved(const std::string& name, Node scene,
                                              const fs::path& file) {
    expect_known_format(scene);
    resolve_files(scene, file.parent_path(), importer_, sweep_.inputs);
    std::string fingerprint = fingerprint_of(scene);
    return std::make_shared<const SceneSource>(
        SceneSource{name, std::move(scene), std::move(fingerprint)});
  }

  std::shared_ptr<const SceneSource> inline_scene(const Node& node) {
    std::string name = document_.path.stem().string();
    if (++inline_scenes_ > 1) name += fmt::format("-{}", inline_scenes_);
    return resolved(name, node, document_.path);
  }

  std::shared_ptr<const SceneSource> read_scene_source(const Node& node) {
    if (node.is_map()) return inline_scene(node);
    const fs::path path = path_from(document_.path.parent_path(), read_text(node));
    std::shared_ptr<const SceneSource>& scene = scenes_[path];
    if (!scene) {
      Document file = load_document(path, node.place);
      sweep_.inputs.push_back({path.string(), file.sha256});
      scene = resolved(path.stem().string(), std::move(file.root), path);
    }
    return scene;
  }

  Layer read_layer(const Node& map) {
    Layer layer;
    layer.place = map.place;
    if (const Node* label = map.find("label")) layer.label = read_text(*label);
    if (const Node* scene = map.find("scene")) layer.scene = read_scene_source(*scene);
    if (const Node* metrics = map.find("metrics")) layer.metrics = *metrics;
    if (const Node* solver = map.find("options_for"))
      layer.options_for = solver_named(read_text(*solver), solver->place).name;
    if (const Node* exclude = map.find("exclude")) {
      for (const Node* item : one_or_many(*exclude)) layer.exclude.push_back(*item);
    }
    layer.set = entries_of(map.find("set"), "settings and their values");
    layer.grid = entries_of(map.find("grid"), "settings and their lists of values");
    layer.limits = entries_of(map.find("limits"), "metrics and their limits");
    layer.randomize =
        entries_of(map.find("randomize"), "numbers of the scene and their distributions");
    return layer;
  }

  void read_variants(const Node* list) {
    if (list == nullptr) {
      sweep_.variants.emplace_back().place = sweep_.top.place;
    } else {
      expect_list(*list, "a list of variants");
      for (const Node* item : one_or_many(*list)) {
        refuse_loose_settings(*item);
        expect_keys(*item, variant_keys(), "a variant");
        sweep_.variants.push_back(read_layer(*item));
      }
    }
    for (Layer& variant : sweep_.variants) {
      if (!variant.scene) variant.scene = sweep_.top.scene;
      if (variant.scene) continue;
      throw InputError(
          variant.place, "`scene` is missing",
          "add `scene: PATH`, relative to this file, or write the scene under `scene`");
    }
  }

  Document document_;
  Importer importer_;
  Sweep sweep_;
  std::map<fs::path, std::shared_ptr<const SceneSource>> scenes_;
  int inline_scenes_ = 0;
};

// Parses a value from the command line: text, or a bracketed list or range. It is not YAML, so that
// an expression needs no second layer of quotes.
Node read_argument_value(std::string_view text, const SourceLocation& place, int depth = 0) {
  if (text.empty() || depth > 3) {
    throw InputError(place, text.empty() ? "a value is empty" : "the brackets nest too deeply",
                     "write KEY=VALUE, or KEY=1,2,4 for several; is a shell variable unset?");
  }
  Node node;
  node.place = place;
  const bool is_map = text.starts_with('{') && text.ends_with('}');
  if (!is_map && !(text.starts_with('[') && text.ends_with(']'))) {
    node.kind = Node::Kind::kScalar;
    node.text = text;
    return node;
  }
  node.kind = is_map ? Node::Kind::kMap : Node::Kind::kList;
  for (const std::string_view part : split_list(text.substr(1, text.size() - 2))) {
    const std::size_t colon = is_map ? part.find(':') : std::string::npos;  // npos + 1 is 0.
    Node item = read_argument_value(trim(part.substr(colon + 1)), place, depth + 1);
    if (is_map) set_key(item, std::string(trim(part.substr(0, colon))), place);
    node.items.push_back(std::move(item));
  }
  return node;
}

}  // namespace

void allow(Sweep& sweep, const std::string& code, const SourceLocation& place) {
  if (!contains(finding_codes(), code))
    throw InputError(place, fmt::format("there is no finding `{}` to allow", code),
                     suggest(code, finding_codes()));
  if (!contains(sweep.allowed, code)) sweep.allowed.push_back(code);
}

const Names& sweep_keys() {
  static const Names keys = {
      "scene",       "set",      "grid",     "exclude", "variants",       "limits", "metrics",
      "gate",        "cost",     "search",   "allow",   "import_options", "format", "randomize",
      "options_for", "minimize", "maximize", "budget",  "tolerances"};
  return keys;
}

const Names& variant_keys() {
  static const Names keys = {"label",  "scene",   "set",       "grid",       "exclude",
                             "limits", "metrics", "randomize", "options_for"};
  return keys;
}

const Names& gate_names() {
  static const Names names = {"all", "any", "none"};
  return names;
}

Sweep read_sweep(Document document, const Importer& importer) {
  return SweepReader(std::move(document), importer).read();
}

Document load_input(const fs::path& file) {
  if (file != "-") return load_document(file, {});
  const std::string bytes = read_file("/dev/stdin", {});
  return {"stdin", sha256_hex(bytes), parse_yaml("stdin", bytes)};
}

Sweep read_sweep(const fs::path& file, const Importer& importer) {
  return read_sweep(load_input(file), importer);
}

Layer read_command_line(const Names& overrides) {
  Layer layer;
  for (const std::string& argument : overrides) {
    const std::shared_ptr<const Source> source = decode_source("--set", argument);
    const std::size_t equals = argument.find('=');
    const std::string key(trim(std::string_view(argument).substr(0, equals)));
    if (equals == std::string::npos || key.empty()) {
      throw InputError(place_at(source, 0), "expected KEY=VALUE",
                       "for example, --set iterations=8");
    }
    Node values =
        read_argument_value("[" + argument.substr(equals + 1) + "]", place_at(source, equals + 1));
    const bool is_range = values.items.size() == 1 && values.items[0].is_map();
    const bool is_axis = values.items.size() > 1 || is_range || split_list(key).size() > 1;
    Node node = is_axis && !is_range ? values : values.items[0];
    set_key(node, key, place_at(source, 0));
    const auto same_key = [&](const Node& old) { return old.key == key; };
    std::erase_if(layer.set, same_key);
    std::erase_if(layer.grid, same_key);
    (is_axis ? layer.grid : layer.set).push_back(std::move(node));
  }
  return layer;
}

std::vector<Node> randomized_in(const Sweep& sweep, const Layer& variant) {
  std::vector<Node> entries = sweep.top.randomize;
  for (const Node& own : variant.randomize) {
    std::erase_if(entries, [&](const Node& entry) { return entry.key == own.key; });
    if (own.text != "none") entries.push_back(own);
  }
  return entries;
}

}  // namespace steel_sweep
