// The fitted values as elements of a URDF or an MJCF.
#include <fmt/core.h>
#include <tinyxml2.h>

#include <algorithm>

#include "lib/io/import/loaded_from.h"
#include "lib/remote/answer_lines.h"
#include "lib/report/fit/fit_report.h"
#include "lib/study/sweep/replan.h"

namespace steel_sweep {
namespace {

class ChangedElements {
 public:
  ChangedElements(const Model& before, const Model& after, const LoadedFrom& file)
      : before_(&before),
        after_(&after),
        prefix_(file.prefix),
        is_urdf_(file.request.reader != Reader::kMujoco) {}

  std::string write() {
    for (std::size_t dof = 0; dof < after_->dofs.size(); ++dof) {
      if (after_->dofs[dof].is_scalar) is_urdf_ ? add_urdf_joint(dof) : add_mjcf_joint(dof);
    }
    for (std::size_t body = 0; body < after_->bodies.size(); ++body) add_inertial(body);
    return printer_.CStr();
  }

 private:
  using Attribute = std::pair<const char*, double DofParameters::*>;

  static std::string text_of(std::initializer_list<double> numbers) {
    Names parts;
    for (const double number : numbers) parts.push_back(format_rounded(number, 6));
    return join(parts, " ");
  }

  void open(const char* tag, const char* key, const std::string& name) {
    printer_.OpenElement(tag);
    printer_.PushAttribute(key,
                           name.substr(name.starts_with(prefix_) ? prefix_.size() : 0).c_str());
  }

  bool differs(std::size_t dof, const std::vector<Attribute>& attributes) const {
    return std::ranges::any_of(attributes, [&](const Attribute& one) {
      return before_->dofs[dof].*one.second != after_->dofs[dof].*one.second;
    });
  }

  void push(std::size_t dof, const std::vector<Attribute>& attributes) {
    for (const auto& [name, member] : attributes)
      printer_.PushAttribute(name, text_of({after_->dofs[dof].*member}).c_str());
  }

  void add_urdf_joint(std::size_t dof) {
    const std::vector<Attribute> dynamics = {{"damping", &DofParameters::damping},
                                             {"friction", &DofParameters::friction}};
    if (!differs(dof, dynamics)) return;
    open("joint", "name", after_->dof_name(dof));
    printer_.OpenElement("dynamics");
    push(dof, dynamics);
    printer_.CloseElement();
    printer_.CloseElement();
  }

  void add_mjcf_joint(std::size_t dof) {
    std::vector<Attribute> passive = {{"damping", &DofParameters::damping},
                                      {"armature", &DofParameters::armature},
                                      {"frictionloss", &DofParameters::friction},
                                      {"stiffness", &DofParameters::stiffness}};
    std::erase_if(passive, [&](const Attribute& one) { return !differs(dof, {one}); });
    const std::vector<Attribute> gains = {{"kp", &DofParameters::ke}, {"kv", &DofParameters::kd}};
    for (const auto& [tag, key, attributes] :
         {std::tuple("joint", "name", passive), {"position", "joint", gains}}) {
      if (!differs(dof, attributes)) continue;
      open(tag, key, after_->dof_name(dof));
      push(dof, attributes);
      printer_.CloseElement();
    }
  }

  void add_inertial(std::size_t index) {
    const ModelBody& body = after_->bodies[index];
    const ModelBody& old = before_->bodies[index];
    if (body.mass == old.mass && body.centre == old.centre && body.inertia == old.inertia) return;
    const auto& [x, y, z] = body.inertia;
    const std::string centre = text_of({body.centre.x, body.centre.y, body.centre.z});
    open(is_urdf_ ? "link" : "body", "name", after_->body_name(index));
    printer_.OpenElement("inertial");
    if (is_urdf_) {
      const auto add = [&](const char* tag,
                           const std::vector<std::pair<const char*, std::string>>& attributes) {
        printer_.OpenElement(tag);
        for (const auto& [name, text] : attributes) printer_.PushAttribute(name, text.c_str());
        printer_.CloseElement();
      };
      add("origin", {{"xyz", centre}});
      add("mass", {{"value", text_of({body.mass})}});
      add("inertia", {{"ixx", text_of({x.x})},
                      {"iyy", text_of({y.y})},
                      {"izz", text_of({z.z})},
                      {"ixy", text_of({x.y})},
                      {"ixz", text_of({x.z})},
                      {"iyz", text_of({y.z})}});
    } else {
      printer_.PushAttribute("pos", centre.c_str());
      printer_.PushAttribute("mass", text_of({body.mass}).c_str());
      printer_.PushAttribute("fullinertia", text_of({x.x, y.y, z.z, x.y, x.z, y.z}).c_str());
    }
    printer_.CloseElement();
    printer_.CloseElement();
  }

  const Model* before_;
  const Model* after_;
  std::string prefix_;
  bool is_urdf_;
  tinyxml2::XMLPrinter printer_;
};

}  // namespace

Names values_for_model_file(const FitTask& task, const Fit& fit) {
  const Run& run = task.plan.runs[0];
  const std::optional<LoadedFrom> file = read_loaded_from(*run.compiled->document);
  if (!file || file->request.reader == Reader::kNewton) return {};
  const bool is_mjcf = file->request.reader == Reader::kMujoco;
  Names settings;
  Names elsewhere;  // What the format has no place for.
  for (std::size_t index = 0; index < task.unknowns.size(); ++index) {
    const std::string& key = task.unknowns[index].key;
    if (!fit.values[index].is_written() || task.unknowns[index].is_nuisance) continue;
    settings.push_back(key + "=" + format_exact(fit.values[index].value));
    const std::string field = key.substr(key.rfind('.') + 1);
    const bool has_place =
        field == "mass" ||
        (is_mjcf && key.starts_with("actuators.") && contains({"kp", "kv"}, field)) ||
        (key.starts_with("joints.") &&
         (contains({"damping", "friction"}, field) ||
          (is_mjcf && contains({"armature", "stiffness", "ke", "kd"}, field))));
    if (!has_place && !contains(elsewhere, field)) elsewhere.push_back(field);
  }
  const Catalog catalog;
  const Run fitted = Replanner(task.sweep, task.plan, catalog).changed(run, settings).value_or(run);
  const std::string text = ChangedElements(run.model(), fitted.model(), *file).write();
  Names lines = printed_lines(text);
  if (!lines.empty() && !elsewhere.empty())
    lines.push_back(fmt::format("<!-- Only fitted.yaml has: {}. -->", join(elsewhere, ", ")));
  return lines;
}

}  // namespace steel_sweep
