// The lines for an MJCF.
#include <fmt/core.h>
#include <tinyxml2.h>

#include <map>
#include <set>

#include "lib/model/softness.h"
#include "lib/remote/answer_lines.h"
#include "lib/remote/changed_fields.h"

namespace steel_sweep {
namespace {

using tinyxml2::XMLPrinter;

// MJCF spells these choices in another case than the options do.
std::string in_mjcf(const Value& value) {
  const std::map<std::string, std::string> spellings = {
      {"euler", "Euler"}, {"rk4", "RK4"}, {"pgs", "PGS"}, {"cg", "CG"}, {"newton", "Newton"}};
  if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
    Names parts;
    for (const double number : *numbers) parts.push_back(format_exact(number));
    return join(parts, " ");
  }
  if (const auto* number = std::get_if<double>(&value)) return format_exact(*number);
  const auto found = spellings.find(to_text(value));
  return found != spellings.end() ? found->second : to_text(value);
}

void print_option(const WorldConfig& config, XMLPrinter& printer) {
  printer.OpenElement("option");
  printer.PushAttribute("timestep", format_exact(config.options.dt).c_str());
  if (const Vector& gravity = config.model->gravity; gravity != Model().gravity)
    printer.PushAttribute("gravity", in_mjcf(std::vector{gravity.x, gravity.y, gravity.z}).c_str());
  std::vector<std::pair<std::string, bool>> flags;  // Each flag's name, and whether it is enabled.
  for (const auto& [name, value, member] :
       engine_arguments(config, *config.solver, Route::kSolver)) {
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos) {
      printer.PushAttribute(name.c_str(), in_mjcf(value).c_str());
    } else {
      flags.emplace_back(name.substr(dot + 1),
                         name.starts_with("enable.") == (value == Value(true)));
    }
  }
  if (!flags.empty()) {
    printer.OpenElement("flag");
    for (const auto& [name, is_enabled] : flags)
      printer.PushAttribute(name.c_str(), is_enabled ? "enable" : "disable");
    printer.CloseElement();
  }
  printer.CloseElement();
}

using Attributes = std::vector<std::pair<std::string, Value>>;

void print_element(XMLPrinter& printer, const char* tag, const Attributes& attributes,
                   const std::string& name = "") {
  if (attributes.empty()) return;
  printer.OpenElement(tag);
  if (!name.empty()) printer.PushAttribute("name", name.c_str());
  for (const auto& [key, value] : attributes)
    printer.PushAttribute(key.c_str(), in_mjcf(value).c_str());
  printer.CloseElement();
}

// A <default> yields to what an element itself says, so a file's joints are changed one by one.
void print_joints(const WorldConfig& config, const std::map<std::size_t, Attributes>& joints,
                  XMLPrinter& printer) {
  if (!joints.empty()) printer.PushComment(" Give your joints these attributes. ");
  for (const auto& [dof, attributes] : joints)
    print_element(printer, "joint", attributes, config.model->dof_name(dof));
}

// Adds the geoms' `solref` and `solimp`, if they are changed and all alike.
void add_softness(const WorldConfig& config, Attributes& geom, Names& unlisted) {
  const std::vector<SoftParameters> all = softnesses_of(*config.model);
  const auto is_default = [](const SoftParameters& one) { return one == SoftParameters(); };
  if (config.file ? all == softnesses_of(*config.file->model)
                  : std::ranges::all_of(all, is_default))
    return;
  const auto shapes = std::ssize(config.model->shapes);
  const bool are_alike =
      shapes > 0 && std::count(all.begin(), all.begin() + shapes, all[0]) == shapes;
  if (are_alike) {
    const SoftParameters& soft = all[0];
    geom.emplace_back("solref", std::vector{soft.time_constant, soft.damping_ratio});
    geom.emplace_back("solimp",
                      std::vector{soft.d_min, soft.d_max, soft.width, soft.midpoint, soft.power});
  }
  if (!are_alike || !std::all_of(all.begin() + shapes, all.end(), is_default))
    unlisted.emplace_back("each part's own `solref` and `solimp`");
}

void print_numbers(const WorldConfig& config, XMLPrinter& printer, Names& unlisted) {
  Attributes joint;
  std::map<std::size_t, Attributes> joints;
  for (const auto& change : changed_dof_fields(config)) {
    const std::string name = change.field->name;
    const std::string_view own =
        change.field->mujoco_name.substr(0, change.field->mujoco_name.find('['));
    if (name == "effort_limit" && config.file) {
      for (const auto& [dof, value] : change.values)
        joints[dof].emplace_back("actuatorfrcrange", std::vector{-value, value});
    }
    if (contains({"ke", "kd", "effort_limit", "velocity_limit"}, name)) continue;
    if (!contains({"armature", "damping", "stiffness", "friction"}, name)) {
      unlisted.push_back(fmt::format("the joints' `{}`", name));
    } else if (change.common && !config.file) {
      joint.emplace_back(own, *change.common);
    } else {
      for (const auto& [dof, value] : change.values) joints[dof].emplace_back(own, value);
    }
  }
  print_joints(config, joints, printer);
  Attributes geom;
  for (const auto& change : changed_material_fields(config)) {
    const std::string name = change.field->name;
    if (contains({"gap", "kf", "restitution", "ke", "kd"}, name)) continue;
    if (change.common && contains({"mu", "margin"}, name)) {
      geom.emplace_back(name == "mu" ? "friction" : name, *change.common);
    } else {
      unlisted.push_back(fmt::format("the geoms' `{}`", name));
    }
  }
  add_softness(config, geom, unlisted);
  if (joint.empty() && geom.empty()) return;
  if (config.file)
    printer.PushComment(" Remove these attributes wherever your geoms and classes have them. ");
  printer.OpenElement("default");
  print_element(printer, "joint", joint);
  print_element(printer, "geom", geom);
  printer.CloseElement();
}

void print_actuators(const WorldConfig& config, XMLPrinter& printer) {
  std::set<std::size_t> dofs;
  for (const auto& change : changed_dof_fields(config)) {
    if (!contains({"ke", "kd", "effort_limit"}, change.field->name)) continue;
    for (const FieldValue& one : change.values) dofs.insert(one.part);
  }
  std::erase_if(dofs,
                [&](std::size_t dof) { return !config.model->dofs[dof].as_solved().is_driven(); });
  if (dofs.empty()) return;
  if (config.file)
    printer.PushComment(
        " These take the place of your actuators on the same joints; keep your own names and "
        "order. Each ctrl is then the joint's target, with no gear. ");
  printer.OpenElement("actuator");
  for (const std::size_t index : dofs) {
    const ModelDof& dof = config.model->dofs[index];
    printer.OpenElement(dof.ke > 0 ? "position" : "velocity");
    printer.PushAttribute("joint", config.model->dof_name(index).c_str());
    if (dof.ke > 0) printer.PushAttribute("kp", format_exact(dof.ke).c_str());
    printer.PushAttribute("kv", format_exact(dof.kd).c_str());
    if (config.file) printer.PushAttribute("ctrllimited", "false");
    if (dof.effort_limit < kNoLimit)
      printer.PushAttribute("forcerange",
                            in_mjcf(std::vector{-dof.effort_limit, dof.effort_limit}).c_str());
    printer.CloseElement();
  }
  printer.CloseElement();
}

// A <pair> does not take its friction from its geoms.
void print_pairs(const WorldConfig& config, XMLPrinter& printer) {
  if (!config.file) return;
  const Model& model = *config.model;
  for (const auto& [shapes, rules] : config.file->model->pairs) {
    const auto now = model.pairs.find(shapes);
    if (now == model.pairs.end() || now->second.mu == rules.mu) continue;
    const PairRules& own = now->second;
    const auto owner = [&](int shape) {
      return owner_name(model, static_cast<std::size_t>(shape));
    };
    printer.PushComment(fmt::format(" Give this to your pair of geoms on {} and {}. ",
                                    owner(shapes.first), owner(shapes.second))
                            .c_str());
    print_element(printer, "pair",
                  {{"friction", std::vector{own.mu, own.mu, own.mu_torsional, own.mu_rolling,
                                            own.mu_rolling}}});
  }
}

}  // namespace

Names mujoco_lines(const WorldConfig& config) {
  XMLPrinter printer;
  Names unlisted = other_changes_to_file(config);
  if (!config.file)
    printer.PushComment(
        " For an MJCF of this model. apply.py builds the whole of it, with its start and its "
        "collision filters. ");
  print_option(config, printer);
  print_numbers(config, printer, unlisted);
  print_actuators(config, printer);
  print_pairs(config, printer);
  if (!unlisted.empty())
    printer.PushComment((" apply.py also sets " + join(unlisted, ", ") + ". ").c_str());
  return printed_lines(printer.CStr());
}

}  // namespace steel_sweep
