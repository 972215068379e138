#include "lib/io/scene/trajectory.h"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <set>

#include "lib/io/files/csv.h"
#include "lib/io/files/digest.h"
#include "lib/io/files/encoding.h"
#include "lib/io/files/files.h"
#include "lib/io/scene/joint_actuators.h"
#include "lib/io/scene/scene_numbers.h"
#include "lib/io/yaml/read_values.h"
#include "lib/sim/controller.h"

namespace steel_sweep {
namespace {

// A sweep reads its scene once for each point, so the latest file is kept.
std::shared_ptr<const CsvTable> table_of(const Node& block, const Names& time_headings) {
  static std::mutex mutex;
  static std::pair<std::string, std::shared_ptr<const CsvTable>> latest;
  const Node& file = *block.find("file");
  const std::string& digest = block.find("sha256")->text;
  const std::string key = file.text + digest + time_headings[0];
  const std::lock_guard lock(mutex);
  if (latest.first == key) return latest.second;
  const std::string bytes = read_file(file.text, file.place);
  if (sha256_hex(bytes) != digest)
    throw InputError(file.place, fmt::format("`{}` has changed", file.text), "run the sweep again");
  latest = {key, std::make_shared<const CsvTable>(read_csv(file.text, bytes, time_headings))};
  return latest.second;
}

// The file's columns under our names, in SI units and on the run's clock.
class TrajectoryFile {
 public:
  explicit TrajectoryFile(const Node& block) : block_(&block) {
    expect_keys(block, trajectory_keys(), "a trajectory");
    const Node* columns = block.find("columns");
    if (columns != nullptr) expect_map(*columns, "our names, each with its heading in the file");
    const Node* own_time = columns != nullptr ? columns->find("t") : nullptr;
    const Names time_headings =
        own_time != nullptr ? Names{read_text(*own_time)} : Names{"t", "time", "Time", "TIME", "T"};
    table_ = table_of(block, time_headings);
    Names headings;
    for (const CsvColumn& column : table_->columns) headings.push_back(column.name);
    const std::string time = *std::ranges::find_first_of(time_headings, headings);
    std::set<std::string> taken = {time};
    if (columns != nullptr) {
      for (const Node& entry : columns->items) {
        if (!contains(headings, read_text(entry))) {
          expect_utf8(join(headings, ","), header());
          throw InputError(entry.place, fmt::format("the file has no column `{}`", entry.text),
                           suggest(entry.text, headings));
        }
        if (entry.key != "t")
          inputs_.push_back({entry.key, &column(entry.text), entry.key_place, true});
        taken.insert(entry.text);
      }
    }
    for (const CsvColumn& own : table_->columns) {
      if (!own.name.empty() && !taken.contains(own.name))
        inputs_.push_back({own.name, &own, table_->header, columns == nullptr});
    }
    read_times(column(time));
  }

  struct Input {
    std::string name;
    const CsvColumn* column;
    SourceLocation place;
    bool must_be_known;
  };

  const std::vector<Input>& inputs() const { return inputs_; }
  const SourceLocation& header() const { return table_->header; }
  double end() const { return times_.back(); }
  const std::vector<double>& times() const { return times_; }

  Signal signal_of(const Input& input, double scale, bool is_linear) const {
    if (input.column->fault) throw InputError(*input.column->fault);
    if (input.column->first_nan) throw InputError(*input.column->first_nan);
    std::vector<double> times;
    std::vector<double> values;
    for (std::size_t row = 0; row < times_.size(); ++row) {
      const double value = input.column->values[row] * scale;
      if (std::isnan(value)) continue;
      if (std::abs(value) > kLargestNumber)
        throw InputError(table_->place_of(row), fmt::format("`{}` is too large here", input.name),
                         "check the file and its `scale`");
      times.push_back(times_[row]);
      values.push_back(value);
    }
    if (values.empty())
      throw InputError(header(), fmt::format("the column `{}` is empty", input.column->name),
                       "fill it, or remove it");
    return sampled_signal(std::move(times), std::move(values), is_linear);
  }

 private:
  const CsvColumn& column(const std::string& heading) const {
    if (std::ranges::count(table_->columns, heading, &CsvColumn::name) > 1)
      throw InputError(header(), fmt::format("two columns are called `{}`", heading), "remove one");
    return *std::ranges::find(table_->columns, heading, &CsvColumn::name);
  }

  void read_times(const CsvColumn& column) {
    if (column.fault) throw InputError(*column.fault);
    if (column.first_nan) throw InputError(*column.first_nan);
    const Node* scales = block_->find("scale");
    const Node* scale = scales != nullptr && scales->is_map() ? scales->find("t") : nullptr;
    const double unit = scale != nullptr ? read_number(*scale, {}, kPositive) : 1;
    const std::vector<double>& written = column.values;
    const Node* start = block_->find("start");
    const double origin = start == nullptr         ? 0
                          : start->text == "first" ? written[0]
                                                   : read_number(*start, {});
    std::vector<double> times;
    for (std::size_t row = 0; row < written.size(); ++row) {
      if (std::isnan(written[row]))
        throw InputError(table_->place_of(row), "this row has no time",
                         "give it one, or remove it");
      if (row > 0 && written[row] < written[row - 1])
        throw InputError(
            table_->place_of(row),
            fmt::format("the time goes back, from {} to {}", written[row - 1], written[row]),
            "sort the rows, or keep one recording in each file");
      times.push_back((written[row] - origin) * unit);
    }
    if (start == nullptr && times.size() > 1 && times[0] > times.back() - times[0])
      throw InputError(
          table_->place_of(0),
          fmt::format("the first row is at {} s, long after the run starts", times[0]),
          "for time stamps, add `start: first` to the trajectory; to wait that long, `start: 0`");
    times_ = std::move(times);
  }

  const Node* block_;
  std::shared_ptr<const CsvTable> table_;
  std::vector<Input> inputs_;
  std::vector<double> times_;
};

// A signal that a column may replace.
struct Destination {
  Signal* signal;
  SceneAxis* axis = nullptr;
  std::size_t part = 0;  // Which of the axis's commands it is.
};

std::map<std::string, Destination> destinations_in(Scene& scene) {
  std::map<std::string, Destination> destinations;
  const AxisFinder finder(scene);
  for (const auto& [name, index] : finder.all()) {
    SceneAxis& axis = axis_at(scene, index);
    for (std::size_t part = 0; part < kJointCommands; ++part)
      destinations[name + "." + kCommandNames[part]] = {&(axis.*SceneAxis::kSignals[part]), &axis,
                                                        part};
    destinations[name] = {&axis.target, &axis};
  }
  for (SceneActuator& actuator : scene.actuators)
    destinations[actuator.name + ".ctrl"] = {&actuator.control};
  return destinations;
}

bool is_measurement(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  return dot != std::string::npos &&
         contains({"q", "qd", "x", "y", "z", "qx", "qy", "qz", "qw"}, name.substr(dot + 1));
}

// A target goes by two names, and the last pattern that matches either holds. `used` collects the
// patterns that have matched.
double scale_of(const std::string& name, const std::string& synonym, const Node& block,
                const Scope& params, std::set<std::string>& used) {
  const Node* scales = block.find("scale");
  if (scales == nullptr) return 1;
  if (!scales->is_map()) return read_number(*scales, params);
  double scale = 1;
  for (const Node& entry : scales->items) {
    if (!matches(name, entry.key) && !matches(synonym, entry.key)) continue;
    scale = read_number(entry, params);
    used.insert(entry.key);
  }
  return scale;
}

void refuse_idle_scales(const Node& block, const std::set<std::string>& used, const Names& names) {
  const Node* scales = block.find("scale");
  if (scales == nullptr || !scales->is_map()) return;
  for (const Node& entry : scales->items) {
    if (entry.key != "t" && !used.contains(entry.key))
      throw InputError(entry.key_place, fmt::format("no column is called `{}`", entry.key),
                       suggest(entry.key, names));
  }
}

void refuse_replaced_settings(const Assignments& assignments,
                              const std::set<const Signal*>& replaced, Scene& scene) {
  for (const Node* setting : assignments) {
    const std::string& key = setting->key;
    if (!key.starts_with("joints.") ||
        !contains({"target", "target_velocity", "force"}, key.substr(key.rfind('.') + 1)))
      continue;
    bool has_effect = false;
    for_each_number(scene, key, setting->key_place, [&](const SceneNumber& number) {
      has_effect = has_effect || !replaced.contains(number.signal);
    });
    if (!has_effect)
      throw InputError(
          setting->key_place,
          fmt::format("`{}` would change nothing, since the trajectory replaces it", key),
          "remove it, or give the trajectory a `scale` that uses a param");
  }
}

}  // namespace

const Names& trajectory_keys() {
  static const Names keys = {"file", "interpolate", "columns", "scale", "start", "sha256"};
  return keys;
}

double trajectory_end(const Node& block) { return TrajectoryFile(block).end(); }

bool has_commands(const Node& block) {
  const TrajectoryFile file(block);
  return std::ranges::any_of(file.inputs(), [](const TrajectoryFile::Input& input) {
    return !is_measurement(input.name) &&
           (input.must_be_known || contains({"target", "target_velocity", "force", "ctrl"},
                                            input.name.substr(input.name.rfind('.') + 1)));
  });
}

LoggedColumns read_measurements(const Node& block, const Scope& params) {
  const TrajectoryFile file(block);
  LoggedColumns columns = {file.times(), {}};
  std::set<std::string> used_scales;
  for (const TrajectoryFile::Input& input : file.inputs()) {
    if (!contains({"q", "qd", "x", "y", "z"}, input.name.substr(input.name.rfind('.') + 1)) ||
        !is_measurement(input.name))
      continue;
    if (input.column->fault) throw InputError(*input.column->fault);
    const double scale = scale_of(input.name, input.name, block, params, used_scales);
    LoggedColumn& column = columns.measured.emplace_back(
        LoggedColumn{input.name, input.column->values, input.place, input.must_be_known});
    for (double& value : column.values) value *= scale;
  }
  return columns;
}

void apply_trajectory(const Node& block, const Assignments& assignments, Scene& scene) {
  const TrajectoryFile file(block);
  const Node* mode = block.find("interpolate");
  const bool is_linear = mode == nullptr || read_choice(*mode, {"linear", "hold"}) == "linear";
  scene.trajectory = std::make_shared<const Node>(block);
  const std::map<std::string, Destination> destinations = destinations_in(scene);
  Names known;
  for (const auto& entry : destinations) known.push_back(entry.first);
  Names names;
  std::set<std::string> used_scales;
  std::set<const Signal*> replaced;
  for (const TrajectoryFile::Input& input : file.inputs()) {
    const std::string& name = names.emplace_back(input.name);
    const std::string synonym = destinations.contains(name + ".target") ? name + ".target"
                                : name.ends_with(".target") ? name.substr(0, name.rfind('.'))
                                                            : name;
    const double scale = scale_of(name, synonym, block, scene.params, used_scales);
    const auto found = destinations.find(name);
    if (found == destinations.end()) {
      if (is_measurement(input.name) || !input.must_be_known) continue;
      throw InputError(
          input.place,
          fmt::format("`{}` is no command of a hinge, a slide or an actuator", input.name),
          "rename it, or give the trajectory `columns`, such as `{t: t}`, and it skips unknown "
          "headings; " +
              suggest(input.name, known));
    }
    const auto& [signal, axis, part] = found->second;
    if (!replaced.insert(signal).second)
      throw InputError(input.place, fmt::format("two columns give `{}`", input.name), "keep one");
    *signal = file.signal_of(input, scale, is_linear);
    if (axis == nullptr) continue;
    axis->given.emplace_back(kCommandNames[part]);
    axis->commands.at(part).is_held = true;
  }
  refuse_idle_scales(block, used_scales, names);
  refuse_replaced_settings(assignments, replaced, scene);
  if (replaced.empty())
    throw InputError(file.header(), "the file has no column of commands",
                     "call one `JOINT.target`; to follow measured positions, use `columns: "
                     "{JOINT.target: JOINT.q}`");
}

}  // namespace steel_sweep
