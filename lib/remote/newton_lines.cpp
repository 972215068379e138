// The lines for a Newton script.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <set>
#include "lib/remote/answer_lines.h"
#include "lib/remote/changed_fields.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kMaxListed = 64;  // Values of one field. More would not be read or pasted.

class NewtonLines {
 public:
  explicit NewtonLines(const WorldConfig& config)
      : config_(&config),
        model_(config.model.get()),
        engine_(external_equivalent(*config.solver)) {}

  Names write() {
    for (const auto& change : changed_dof_fields(*config_)) add_dof_field(change);
    if (config_->file && sets_gains_)
      numbers_.emplace_back(
          "for dof in range(builder.joint_dof_count):\n"
          "    if builder.joint_target_ke[dof] or builder.joint_target_kd[dof]:\n"
          "        builder.joint_target_mode[dof] = int(newton.JointTargetMode.POSITION_VELOCITY)");
    for (const auto& change : changed_material_fields(*config_)) add_material_field(change);
    numbers_.emplace_back("model = builder.finalize()");
    if (!model_->dofs.empty())
      numbers_.emplace_back("newton.eval_fk(model, model.joint_q, model.joint_qd, model)");
    if (model_->gravity != Model().gravity)
      numbers_.push_back(fmt::format("model.set_gravity(({}, {}, {}))", model_->gravity.x,
                                     model_->gravity.y, model_->gravity.z));
    if (engine_->has(Feature::kOwnAngularDamping)) {
      for (const auto& change : changed_body_fields(*config_)) add_body_field(change);
    }
    Names lines = builder_lines();
    if (names_bodies_)
      lines.emplace_back(
          R"(body = {label.split("/")[-1]: index for index, label in enumerate(builder.body_label)})");
    if (names_dofs_)
      lines.emplace_back(
          "first_dof = dict(zip(builder.joint_child[::-1], builder.joint_qd_start[::-1]))");
    for (const std::string& line : printed_lines(join(numbers_, "\n"))) lines.push_back(line);
    add_solver(lines);
    if (!unlisted_.empty()) lines.push_back("# apply.py also sets " + join(unlisted_, ", ") + ".");
    return lines;
  }

 private:
  // One line serves only if all the file's meshes collide alike.
  void add_collision_shapes(const Model& file, Names& lines) {
    std::set<CollideAs> forms;
    for (const ModelShape& shape : model_->shapes) {
      if (shape.mesh && shape.owner < std::ssize(file.labels.owners))
        forms.insert(shape.mesh->form);
    }
    if (forms == std::set{CollideAs::kHull}) {
      lines.emplace_back(R"(builder.approximate_meshes("convex_hull"))");
    } else if (forms == std::set{CollideAs::kDecompose}) {
      lines.emplace_back(R"(builder.approximate_meshes("coacd"))");
    } else if (!forms.empty() && forms != std::set{CollideAs::kTriangles}) {
      unlisted_.emplace_back("what each mesh collides as");
    }
  }

  Names builder_lines() {
    Names lines = {
        "builder = newton.ModelBuilder()",
        fmt::format("newton.solvers.{}.register_custom_attributes(builder)", engine_->maker_name)};
    const bool is_loaded = config_->file && config_->file->call.starts_with("builder.");
    if (!is_loaded) {
      lines.emplace_back("# Add your bodies, joints and shapes here.");
      for (const ModelShape& shape : model_->shapes) {
        if (!shape.mesh || shape.material.collide_as == CollideAs::kAuto) continue;
        const std::string line = fmt::format("# A mesh of `{}` collides as: {}.",
                                             printable(at(model_->labels.owners, shape.owner)),
                                             name_of(shape.material.collide_as));
        if (lines.size() < kMaxListed && !contains(lines, line)) lines.push_back(line);
      }
      return lines;
    }
    const Model& file = *config_->file->model;
    lines.push_back(config_->file->call);
    unlisted_ = other_changes_to_file(*config_);
    add_collision_shapes(file, lines);
    const bool adds_ground = model_->ground() != nullptr && file.ground() == nullptr;
    if (adds_ground) lines.emplace_back("builder.add_ground_plane()");
    if (model_->shapes.size() > file.shapes.size() + (adds_ground ? 1 : 0))
      lines.emplace_back("# Add the scene's other bodies here.");
    return lines;
  }

  // Newton has no body for a link that only carries one of an MJCF body's several joints.
  bool can_name(std::size_t body) const {
    return model_->body_name(body).find('/') == std::string::npos;
  }

  std::string body_index(std::size_t body) {
    names_bodies_ = true;
    return fmt::format("body[{}]", python_value(model_->body_name(body)));
  }

  // Adds a loop over the values, whose body is `statement`. `key_of` returns "" for a part that has
  // no name in Newton.
  template <class Owner, class KeyOf>
  void add_loop(const ChangedField<Owner>& change, KeyOf key_of, const std::string& variable,
                const std::string& statement) {
    std::map<std::string, double> seen;
    Names entries;
    bool is_listable = change.values.size() <= kMaxListed;
    for (const auto& [part, value] : change.values) {
      const std::string key = key_of(part);
      const auto [entry, is_new] = seen.emplace(key, value);
      is_listable = is_listable && !key.empty() && entry->second == value;
      if (is_new) entries.push_back(key + ": " + python_value(value));
    }
    if (!is_listable) return unlisted_.push_back(fmt::format("each `{}`", change.field->name));
    numbers_.push_back(fmt::format("for {}, value in {{{}}}.items():\n    {}", variable,
                                   join(entries, ", "), statement));
  }

  void add_dof_field(const ChangedField<DofParameters>& change) {
    const std::string_view name = change.field->newton_name;
    if (name.empty()) return;
    sets_gains_ = sets_gains_ || name.starts_with("target_");
    const bool are_all_named =
        std::ranges::all_of(model_->dofs, [&](const ModelDof& dof) { return can_name(dof.body); });
    const auto number_of = [&](std::size_t dof) {
      return static_cast<int>(dof) - model_->bodies[model_->dofs[dof].body].info.first_dof;
    };
    const bool has_numbers = std::ranges::any_of(
        change.values, [&](const FieldValue& one) { return number_of(one.part) > 0; });
    const auto key_of = [&](std::size_t dof) -> std::string {
      if (!are_all_named) return "";
      names_bodies_ = names_dofs_ = true;
      const std::string link = python_value(model_->body_name(model_->dofs[dof].body));
      return has_numbers ? fmt::format("({}, {})", link, number_of(dof)) : link;
    };
    add_loop(change, key_of, has_numbers ? "(link, axis)" : "link",
             fmt::format("builder.joint_{}[first_dof[body[link]]{}] = value", name,
                         has_numbers ? " + axis" : ""));
  }

  void add_material_field(const ChangedField<Material>& change) {
    const std::string name(change.field->newton_name);
    if (name.empty()) return;
    Names arrays = {
        (contains({"gap", "margin"}, name) ? "builder.shape_" : "builder.shape_material_") + name};
    if (name == "mu") arrays.emplace_back("builder.shape_material_mu_static");
    const auto assigning = [&](const char* index) {
      return join(arrays, index + std::string(" = ")) + index + " = ";
    };
    if (change.common)
      return numbers_.push_back(fmt::format("{}[{}] * builder.shape_count", assigning("[:]"),
                                            python_value(*change.common)));
    // A body's shapes are set together, and so are all the static ones, whose body is -1.
    const auto key_of = [&](std::size_t index) -> std::string {
      const ModelShape& shape = model_->shapes[index];
      const auto differs = [&](const ModelShape& other) {
        return other.body == shape.body &&
               other.material.*change.field->member != shape.material.*change.field->member;
      };
      if (std::ranges::any_of(model_->shapes, differs)) return "";
      if (shape.body == kNoBody) return "-1";
      const auto body = static_cast<std::size_t>(shape.body);
      return can_name(body) ? body_index(body) : "";
    };
    add_loop(change, key_of, "owner",
             fmt::format("for shape in builder.body_shapes[owner]:\n        {}value",
                         assigning("[shape]")));
  }

  void add_body_field(const ChangedField<BodyParameters>& change) {
    std::string name(change.field->newton_name);
    if (name.empty()) return;
    std::ranges::replace(name, ':', '.');
    if (change.common)
      return numbers_.push_back(
          fmt::format("model.{}.fill_({})", name, python_value(*change.common)));
    const auto key_of = [&](std::size_t body) { return can_name(body) ? body_index(body) : ""; };
    add_loop(change, key_of, "index",
             fmt::format("model.{}[index : index + 1].fill_(value)", name));
  }

  void add_solver(Names& lines) {
    const auto arguments = [&](Route route) {
      const std::string text = python_arguments(engine_arguments(*config_, *engine_, route));
      return text.empty() ? "model" : "model, " + text;
    };
    if (uses_newton_contacts(config_->engine_settings))
      lines.push_back(
          fmt::format("pipeline = newton.CollisionPipeline({})", arguments(Route::kCollision)));
    lines.push_back(fmt::format("solver = newton.solvers.{}({})", engine_->maker_name,
                                arguments(Route::kSolver)));
    for (const EngineArgument& argument : engine_arguments(*config_, *engine_, Route::kConfig))
      unlisted_.push_back(fmt::format("the config's `{}`", python_arguments({argument})));
    lines.push_back("sim_dt = " + python_step(config_->options.dt));
    if (config_->options.collide_every > 1)
      lines.push_back(
          fmt::format("collide_every = {}  # Call pipeline.collide once in so many steps.",
                      config_->options.collide_every));
  }

  const WorldConfig* config_;
  const Model* model_;
  const Solver* engine_;
  Names numbers_;   // The statements that change numbers, and finalize the model.
  Names unlisted_;  // What only apply.py can set.
  bool names_bodies_ = false, names_dofs_ = false, sets_gains_ = false;
};

}  // namespace

Names newton_lines(const WorldConfig& config) { return NewtonLines(config).write(); }

}  // namespace steel_sweep
