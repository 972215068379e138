#include "lib/io/import/newton_differences.h"

#include <tinyxml2.h>

#include <algorithm>
#include <functional>

#include "lib/io/files/encoding.h"
#include "lib/io/files/files.h"

namespace steel_sweep {
namespace {

using Element = tinyxml2::XMLElement;

struct DifferenceRule {
  const char* tag;
  std::function<bool(const Element&)> applies;
  const char* message;
  bool is_mended = false;
};

bool has_parent(const Element& element, const char* tag) {
  for (const tinyxml2::XMLNode* node = element.Parent(); node != nullptr; node = node->Parent()) {
    if (node->ToElement() != nullptr && std::string_view(node->Value()) == tag) return true;
  }
  return false;
}

bool has_type(const Element& element, const char* type) {
  return element.Attribute("type", type) != nullptr;
}

constexpr const char* kTriangles =
    "Newton's loader collides every mesh by its triangles, which takes far more rows than a hull; "
    "where we simulate a hull, call `builder.approximate_meshes(\"convex_hull\")`, as apply.py "
    "does";

bool is_locked_in_newton(const Element& joint) {
  const Element* limit = joint.FirstChildElement("limit");
  return (has_type(joint, "revolute") || has_type(joint, "prismatic")) && limit != nullptr &&
         limit->DoubleAttribute("lower", -1) == 0 && limit->DoubleAttribute("upper", 1) == 0;
}

// Without a further package, Newton finds a ROS package only among the folders above the file.
bool is_beyond_newton(const Element& mesh, const std::filesystem::path& file) {
  constexpr std::string_view kScheme = "package://";
  const char* filename = mesh.Attribute("filename");
  const std::string_view uri = filename != nullptr ? filename : "";
  if (!uri.starts_with(kScheme) || !has_parent(mesh, "collision")) return false;
  const std::string_view package =
      uri.substr(kScheme.size(), uri.find('/', kScheme.size()) - kScheme.size());
  const std::filesystem::path folder = absolute(file).parent_path();
  return std::find(folder.begin(), folder.end(), std::filesystem::path(package)) == folder.end();
}

std::vector<DifferenceRule> urdf_rules(const std::filesystem::path& file) {
  return {
      {"mesh", [=](const Element& mesh) { return is_beyond_newton(mesh, file); },
       "Newton's loader skips this mesh, unless you install resolve-robotics-uri-py and give "
       "`add_urdf` the package's folder in `package_dirs`; apply.py has the mesh built in"},
      {"mesh", [](const Element& mesh) { return has_parent(mesh, "collision"); }, kTriangles, true},
      {"joint", is_locked_in_newton,
       "Newton's loader locks a joint whose bounds are both 0, where we take it as unlimited; give "
       "it "
       "bounds, or make it `continuous` or `fixed`"},
      {"joint", [](const Element& joint) { return has_type(joint, "planar"); },
       "Newton's loader gives a planar joint two axes and no turn; write two prismatic joints and "
       "a "
       "revolute one"},
      {"capsule",
       [](const Element& capsule) {
         return has_parent(capsule, "collision") && capsule.Attribute("height") == nullptr;
       },
       "Newton's loader ignores a capsule's `length`, and makes it 1 m long; give it the same "
       "`height` too"},
      {"mu1", [](const Element&) { return true; },
       "Newton's loader ignores Gazebo's friction; set the shapes' `mu`, as apply.py does", true}};
}

std::vector<DifferenceRule> mjcf_rules() {
  return {
      {"geom",
       [](const Element& geom) {
         return geom.Attribute("mesh") != nullptr && geom.IntAttribute("contype", 1) != 0;
       },
       kTriangles, true},
      {"compiler",
       [](const Element& compiler) { return compiler.DoubleAttribute("settotalmass", -1) > 0; },
       "Newton's loader ignores `settotalmass`, so its masses are others; write them in the file"},
      {"actuator", [](const Element& list) { return list.FirstChildElement() != nullptr; },
       "Newton's loader gives Steel no gains from a `general` actuator, and no effort limit from a "
       "motor's `ctrlrange`; set the joints' own, as apply.py does",
       true},
      {"geom",
       [](const Element& geom) {
         return geom.IntAttribute("priority") != 0 || geom.IntAttribute("condim") == 1;
       },
       "Newton's Steel averages two geoms' friction, whatever their `priority` or a `condim` of 1; "
       "give both the friction that you want"}};
}

std::vector<DifferenceRule> collada_rules() {
  return {{"unit", [](const Element& unit) { return unit.DoubleAttribute("meter", 1) != 1; },
           "Newton's loader ignores the unit of a DAE file, so the mesh has another size there; "
           "save it in metres"}};
}

std::string name_near(const Element& element) {
  for (const tinyxml2::XMLNode* node = &element; node != nullptr && node->ToElement() != nullptr;
       node = node->Parent()) {
    for (const char* key : {"name", "reference"}) {
      if (const char* name = node->ToElement()->Attribute(key)) return name;
    }
  }
  return element.Name();
}

// Removes each rule that applies, so that a kind of difference is reported once.
void apply_rules(const std::filesystem::path& file, std::vector<DifferenceRule>& rules,
                 std::vector<LoaderDifference>& found) {
  const std::shared_ptr<const Source> source = decode_source(file.string(), read_file(file, {}));
  tinyxml2::XMLDocument document;
  document.Parse(source->text.c_str());
  for (std::vector<const Element*> waiting = {document.RootElement()}; !waiting.empty();) {
    const Element* element = waiting.back();
    waiting.pop_back();
    if (element == nullptr) continue;
    waiting.insert(waiting.end(), {element->NextSiblingElement(), element->FirstChildElement()});
    std::erase_if(rules, [&](const DifferenceRule& rule) {
      if (std::string_view(element->Name()) != rule.tag || !rule.applies(*element)) return false;
      found.push_back(
          {name_near(*element), rule.message, {source, element->GetLineNum(), 1}, rule.is_mended});
      return true;
    });
  }
}

}  // namespace

std::vector<LoaderDifference> newton_differences(const LoadRequest& request,
                                                 const std::vector<InputFile>& inputs) {
  std::vector<LoaderDifference> found;
  if (request.reader == Reader::kNewton) return found;
  const bool is_mjcf = request.reader == Reader::kMujoco;
  std::vector<DifferenceRule> rules = is_mjcf ? mjcf_rules() : urdf_rules(request.file);
  std::vector<DifferenceRule> of_meshes = collada_rules();
  apply_rules(request.file, rules, found);
  for (const InputFile& input : inputs) {
    const std::string extension = to_lower(std::filesystem::path(input.path).extension().string());
    if (extension == ".dae") apply_rules(input.path, of_meshes, found);
    if (extension == ".xml" && is_mjcf) apply_rules(input.path, rules, found);
  }
  return found;
}

}  // namespace steel_sweep
