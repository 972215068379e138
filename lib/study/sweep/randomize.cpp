#include "lib/study/sweep/randomize.h"

#include <fmt/core.h>

#include "lib/io/scene/control_table.h"
#include "lib/io/scene/read_metrics.h"
#include "lib/io/scene/read_scene.h"
#include "lib/io/scene/scene_numbers.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

// Returns the draw for one of a distribution's numbers.
using DrawSource = std::function<double(const Distribution&, const SceneNumber&)>;

std::size_t component_of(const SceneNumber& number) {
  return static_cast<std::size_t>(std::max(number.component, 0));
}

class SceneDrawer {
 public:
  SceneDrawer(const Randomization& random, DrawSource source)
      : random_(&random), source_(std::move(source)) {}

  std::shared_ptr<const CompiledScene> compile(const CompiledScene& nominal) {
    std::optional<Scene> reread = with_drawn_params(*nominal.document);
    const bool has_params = reread.has_value();
    Scene scene = std::move(reread).value_or(random_->scene);
    change_scene(scene, true);
    CompiledScene drawn = {
        nominal.scene_name,
        nominal.fingerprint,
        compile_scene(std::move(scene), [&](Scene& folded) { change_scene(folded, false); }),
        nominal.metrics,
        nominal.document,
        nominal.metrics_fingerprint};
    if (has_params) {
      std::vector<const Node*> blocks;
      for (const Node& block : random_->metric_blocks) blocks.push_back(&block);
      drawn.metrics = read_metrics(blocks, drawn.model);
    }
    // Worlds that share a batch must agree on this, and a push may be zero in some of them.
    drawn.model.takes_wrenches = drawn.model.takes_wrenches || nominal.model.takes_wrenches;
    return std::make_shared<const CompiledScene>(std::move(drawn));
  }

  Draws draws;

 private:
  static bool is_param(const Distribution& distribution) {
    return distribution.key.starts_with("params.");
  }

  // A param may be used anywhere, so the scene is read again.
  std::optional<Scene> with_drawn_params(const Node& root) {
    std::vector<Node> overrides = random_->overrides;
    for (const Distribution& distribution : random_->distributions) {
      if (!is_param(distribution)) continue;
      const double* written =
          random_->scene.params.find(distribution.key.substr(distribution.key.find('.') + 1));
      double value = written != nullptr ? *written : 0;  // read_scene refuses an unknown param.
      change(distribution, {distribution.key, kAnyNumber, {&value}});
      Node& node = overrides.emplace_back(text_node(format_exact(value)));
      node.place = distribution.place;
      set_key(node, distribution.key, distribution.place);
    }
    if (overrides.size() == random_->overrides.size()) return std::nullopt;
    Assignments assignments;
    for (const Node& node : overrides) assignments.push_back(&node);
    return read_scene(root, assignments, random_->angular_damping);
  }

  void change_scene(Scene& scene, bool of_actuators) {
    for (const Distribution& distribution : random_->distributions) {
      if (is_param(distribution) || is_actuator_key(distribution.key) != of_actuators) continue;
      bool has_effect = false;
      for_each_number(scene, distribution.key, distribution.place, [&](const SceneNumber& number) {
        has_effect = has_effect || can_change(distribution, number);
        change(distribution, number);
      });
      if (!has_effect && random_->extremes.empty())
        throw InputError(
            distribution.place,
            fmt::format("`{}` is zero or unset, so this would change nothing", distribution.key),
            "give it a value in the scene, or use `uniform`");
    }
  }

  bool can_change(const Distribution& distribution, const SceneNumber& number) const {
    const bool scales = distribution.kind == Distribution::Kind::kScale;
    if (number.command != nullptr && random_->scene.controller) return true;
    if (number.signal != nullptr) return !scales || number.signal->is_set();
    return !distribution.is_relative() ||
           std::ranges::any_of(number.values, [&](const double* value) {
             return *value < kNoLimit && (!scales || *value != 0);
           });
  }

  // x → factor·x + offset
  void change(const Distribution& distribution, const SceneNumber& number) {
    using enum Distribution::Kind;
    if (distribution.is_by_component && number.component < 0)
      throw InputError(distribution.place, fmt::format("`{}` is one number", number.name),
                       "give numbers in place of lists");
    if (!can_change(distribution, number)) return;
    const double draw = source_(distribution, number);
    const double factor = distribution.kind == kScale ? draw : distribution.kind == kAdd ? 1 : 0;
    const double offset = distribution.kind == kScale ? 0 : draw;
    if (CommandPath* path = number.command) {
      path->factor *= factor;
      path->offset = factor * path->offset + offset;
    }
    if (Signal* signal = number.signal) {
      signal->start = factor * signal->start + offset;
      if (signal->varies())
        signal->of_time = [written = signal->of_time, factor, offset](double time) {
          return factor * written(time) + offset;
        };
    }
    for (double* value : number.values) {
      if (distribution.is_relative() && *value >= kNoLimit) continue;
      *value = distribution.is_relative() ? factor * *value + offset : draw;
      check_range(distribution, number, *value);
    }
    record(distribution, number, draw);
  }

  void record(const Distribution& distribution, const SceneNumber& number, double draw) {
    using enum Distribution::Kind;
    if (number.values.size() == 1 && !distribution.is_shared)
      return draws.push_back({number.name, *number.values[0]});
    std::string name = number.name;
    if (distribution.is_shared)
      name = distribution.key + (number.component < 0 ? "" : name.substr(name.rfind('.')));
    name += distribution.kind == kScale ? ".scale" : distribution.kind == kAdd ? ".add" : "";
    if (!distribution.is_shared || std::ranges::count(draws, name, &Draw::name) == 0)
      draws.push_back({name, draw});
  }

  static void check_range(const Distribution& distribution, const SceneNumber& number,
                          double value) {
    const auto& [low, high, excludes_low] = number.range;
    if ((excludes_low ? value > low : value >= low) && value <= high) return;
    throw InputError(distribution.place,
                     fmt::format("`{}` could become {}, and must be {}", number.name,
                                 format_rounded(value), describe(number.range)),
                     distribution.kind == Distribution::Kind::kNormal
                         ? "narrow it; draws reach three standard deviations"
                         : "narrow the range");
  }

  const Randomization* random_;
  DrawSource source_;
};

SceneDrawer drawer_for(const Run& run, int world) {
  return {
      *run.compiled->random,
      [seed = run.draw_seed, world](const Distribution& distribution, const SceneNumber& number) {
        const std::size_t component = component_of(number);
        return distribution.draw(fmt::format("{} {} {} {} {}", seed, world, distribution.key,
                                             distribution.is_shared ? "" : number.name, component),
                                 component);
      }};
}

}  // namespace

std::shared_ptr<const Randomization> with_extremes(Randomization random,
                                                   const CompiledScene& nominal) {
  const auto is_damping = [](const Distribution& distribution) {
    return contains({"kd", "kv", "damping"},
                    distribution.key.substr(distribution.key.rfind('.') + 1));
  };
  struct Corner {
    bool is_light_and_stiff, is_damped;
  };
  // Too much damping upsets an explicit step, and too little upsets a force that is held.
  std::vector<Corner> corners = {{false, false}, {true, true}};
  if (std::ranges::any_of(random.distributions, is_damping)) corners.push_back({true, false});
  for (const Corner& corner : corners) {
    const auto end = [&](const Distribution& distribution, const SceneNumber& number) {
      const bool is_inertia =
          distribution.key.ends_with(".mass") || distribution.key.ends_with(".armature");
      return distribution.end(
          is_damping(distribution) ? corner.is_damped : corner.is_light_and_stiff != is_inertia,
          component_of(number));
    };
    random.extremes.push_back(SceneDrawer(random, end).compile(nominal));
  }
  return std::make_shared<const Randomization>(std::move(random));
}

Run run_of_world(const Run& run, int world) {
  Run own = run;
  if (!run.compiled->random || world == 0) return own;
  own.compiled = drawer_for(run, world).compile(*run.compiled);
  if (ControlTable table = make_control_table(own.model(), run.clock.controls);
      table != *run.controls)
    own.controls = std::make_shared<const ControlTable>(std::move(table));
  return own;
}

Draws draws_of(const Run& run, int world) {
  if (!run.compiled->random || world == 0) return {};
  SceneDrawer drawer = drawer_for(run, world);
  drawer.compile(*run.compiled);
  return drawer.draws;
}

std::vector<Run> extremes_of(const Run& run) {
  std::vector<Run> runs;
  if (!run.compiled->random) return runs;
  for (const auto& extreme : run.compiled->random->extremes)
    runs.emplace_back(run).compiled = extreme;
  return runs;
}

bool any_dof_of(const Run& run, const std::function<bool(const ModelDof&)>& test) {
  const auto has_one = [&](const auto& compiled) {
    return std::ranges::any_of(compiled->model.dofs, test);
  };
  return has_one(run.compiled) ||
         (run.compiled->random && std::ranges::any_of(run.compiled->random->extremes, has_one));
}

}  // namespace steel_sweep
