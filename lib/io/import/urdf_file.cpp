#include "lib/io/import/urdf_file.h"

#include <console_bridge/console.h>
#include <fmt/core.h>
#include <tinyxml2.h>
#include <urdf_parser/urdf_parser.h>

#include <algorithm>

#include "lib/base/caps.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/model/fields.h"

namespace steel_sweep {
namespace {

using Element = tinyxml2::XMLElement;

std::vector<Element*> children_of(Element& parent, const char* name = nullptr) {
  std::vector<Element*> found;
  for (Element* child = parent.FirstChildElement(name); child != nullptr;
       child = child->NextSiblingElement(name))
    found.push_back(child);
  return found;
}

std::string attribute(const Element& element, const char* name) {
  const char* value = element.Attribute(name);
  return value != nullptr ? value : "";
}

void refuse_xacro(Element& element, const std::shared_ptr<const Source>& source) {
  bool is_xacro = std::string_view(element.Name()).starts_with("xacro:");
  for (const tinyxml2::XMLAttribute* xml_attribute = element.FirstAttribute();
       xml_attribute != nullptr; xml_attribute = xml_attribute->Next()) {
    const std::string_view value = xml_attribute->Value();
    is_xacro =
        is_xacro || value.find("${") != std::string::npos || value.find("$(") != std::string::npos;
  }
  if (is_xacro)
    throw InputError({source, element.GetLineNum(), 1},
                     "this is a xacro file, whose macros are not yet expanded",
                     "run `xacro FILE > robot.urdf`, and use that");
  for (Element* child : children_of(element)) {
    if (std::string_view(child->Name()) != "gazebo") refuse_xacro(*child, source);
  }
}

Element& parse_xml(const std::shared_ptr<const Source>& source, tinyxml2::XMLDocument& document) {
  if (document.Parse(source->text.c_str()) != tinyxml2::XML_SUCCESS ||
      document.RootElement() == nullptr) {
    std::string cause = document.Error()
                            ? to_lower(std::string_view(document.ErrorName()).substr(10))
                            : "empty document";
    std::ranges::replace(cause, '_', ' ');
    throw InputError({source, std::max(document.ErrorLineNum(), 1), 1},
                     fmt::format("this is not well-formed XML ({})", cause),
                     "check that each tag from here on is closed, and each value quoted");
  }
  refuse_xacro(*document.RootElement(), source);
  return *document.RootElement();
}

// urdfdom logs its errors, and after some of them goes on with half a link.
class Complaints : public console_bridge::OutputHandler {
 public:
  Complaints() { console_bridge::useOutputHandler(this); }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints() override { console_bridge::noOutputHandler(); }

  void log(const std::string& text, console_bridge::LogLevel level, const char* /*file*/,
           int /*line*/) override {
    if (level == console_bridge::CONSOLE_BRIDGE_LOG_ERROR) lines.push_back(text);
  }

  Names lines;
};

// Records each element's source location, and removes or fills in whatever urdfdom would reject
// although it does not affect the simulation.
class Preparation {
 public:
  Preparation(std::shared_ptr<const Source> source, UrdfFile& file)
      : source_(std::move(source)), file_(&file) {}

  void run(Element& robot) {
    if (robot.Attribute("name") == nullptr) robot.SetAttribute("name", "robot");
    robot.DeleteAttribute("version");
    for (Element* gazebo : children_of(robot, "gazebo")) take_friction(robot, *gazebo);
    keep_only(robot, {"link", "joint"});
    for (Element* link : children_of(robot, "link")) prepare_link(*link);
    if (file_->links.empty())
      throw InputError(place_of(robot), "this <robot> has no <link>, so there is nothing to run",
                       "if it comes from a xacro file that only defines macros, expand the file "
                       "that calls them");
    for (Element* joint : children_of(robot, "joint")) prepare_joint(*joint);
    if (static_cast<double>(file_->links.size()) > cap(Cap::kBodies))
      refuse_excess(Cap::kBodies, place_of(robot),
                    fmt::format("it has {} links", file_->links.size()), "use fewer");
    for (const auto& [name, lines] : left_out_) {
      const Names first(lines.begin(),
                        lines.begin() + std::min<std::ptrdiff_t>(std::ssize(lines), 20));
      file_->notes.push_back(fmt::format("left out <{}>, on line{} {}{}", name,
                                         lines.size() > 1 ? "s" : "", join(first, ", "),
                                         lines.size() > first.size() ? " and more" : ""));
    }
  }

 private:
  SourceLocation place_of(const Element& element) const {
    return {source_, element.GetLineNum(), 1};
  }

  std::optional<double> coefficient_in(const Element* parent, const char* name) const {
    const Element* element = parent != nullptr ? parent->FirstChildElement(name) : nullptr;
    if (element == nullptr) return std::nullopt;
    const char* text =
        element->GetText() != nullptr ? element->GetText() : element->Attribute("value");
    Node number = text_node(std::string(trim(text != nullptr ? text : "")));
    number.place = number.key_place = place_of(*element);
    number.key = name;
    return std::min(read_number(number, {}, kNotNegative), kUpToAMillion.high);
  }

  // Friction is written as <mu1> and <mu2>, or in SDFormat's own way. A <gazebo> that holds nothing
  // else is not left out.
  void take_friction(Element& robot, Element& gazebo) {
    const Element* ode = tinyxml2::XMLHandle(gazebo)
                             .FirstChildElement("collision")
                             .FirstChildElement("surface")
                             .FirstChildElement("friction")
                             .FirstChildElement("ode")
                             .ToElement();
    const Element* holder = ode != nullptr ? ode : &gazebo;
    const std::optional<double> first = coefficient_in(holder, ode != nullptr ? "mu" : "mu1");
    const std::optional<double> second = coefficient_in(holder, "mu2");
    if (!first && !second) return;
    const std::string link = attribute(gazebo, "reference");
    const double mu = file_->friction[link] = first.value_or(second.value_or(1));
    if (second.value_or(mu) != mu) {
      (holder->FirstChildElement("fdir1") != nullptr ? file_->dropped : file_->notes)
          .push_back(fmt::format("left out the <mu2> of `{}`, on line {}, as friction is the same "
                                 "in every direction here",
                                 link, gazebo.GetLineNum()));
    }
    const auto is_friction = [](const Element* child) {
      return contains({"mu1", "mu2"}, child->Name());
    };
    if (std::ranges::all_of(children_of(gazebo), is_friction)) robot.DeleteChild(&gazebo);
  }

  void keep_only(Element& parent, const Names& kept) {
    for (Element* child : children_of(parent)) {
      if (contains(kept, child->Name())) continue;
      if (!contains({"visual", "material"}, child->Name()))
        left_out_[child->Name()].push_back(std::to_string(child->GetLineNum()));
      parent.DeleteChild(child);
    }
  }

  void name_once(const Element& element, std::map<std::string, SourceLocation>& places) const {
    const std::string name = attribute(element, "name");
    if (name.empty())
      throw InputError(place_of(element), fmt::format("this <{}> has no name", element.Name()),
                       "give it one");
    if (const auto [first, is_new] = places.emplace(name, place_of(element)); !is_new)
      throw InputError(place_of(element),
                       fmt::format("`{}` already names the {} on line {}", name, element.Name(),
                                   first->second.line),
                       "rename one");
  }

  void prepare_link(Element& link) {
    name_once(link, file_->links);
    file_->link_order.push_back(attribute(link, "name"));
    keep_only(link, {"inertial", "collision"});
    for (Element* collision : children_of(link, "collision")) {
      Element* geometry = collision->FirstChildElement("geometry");
      for (Element* form : geometry != nullptr ? children_of(*geometry) : std::vector<Element*>()) {
        file_->meshes.emplace(attribute(*form, "filename"), place_of(*form));
        if (std::string_view(form->Name()) != "capsule") continue;
        form->SetName("cylinder");
        collision->SetAttribute("name", kCapsuleName);
      }
    }
  }

  void prepare_joint(Element& joint) {
    name_once(joint, file_->joints);
    file_->joint_order.push_back(attribute(joint, "name"));
    keep_only(joint, {"origin", "parent", "child", "axis", "limit", "dynamics", "mimic"});
    if (joint.FirstChildElement("limit") == nullptr) joint.InsertNewChildElement("limit");
    if (joint.FirstChildElement("dynamics") == nullptr) joint.InsertNewChildElement("dynamics");
    for (const auto& [child, name] :
         {std::pair("limit", "effort"), {"limit", "velocity"}, {"dynamics", "damping"}}) {
      if (joint.FirstChildElement(child)->Attribute(name) == nullptr)
        joint.FirstChildElement(child)->SetAttribute(name, "0");
    }
    Element* child = joint.FirstChildElement("child");
    const std::string name = child != nullptr ? attribute(*child, "link") : "";
    if (const auto [first, is_new] = parents_.emplace(name, joint.GetLineNum());
        !is_new && !name.empty())
      throw InputError(
          place_of(joint),
          fmt::format("`{}` is already the child of the joint on line {}", name, first->second),
          "a URDF is a tree; close the loop under the scene's `loops`");
  }

  std::shared_ptr<const Source> source_;
  UrdfFile* file_;
  std::map<std::string, Names> left_out_;  // The lines of each kind of element.
  std::map<std::string, int> parents_;
};

// urdfdom names a link or joint in brackets, or else quotes the text that it could not read.
SourceLocation place_blamed(const std::string& complaint, const UrdfFile& file,
                            const std::shared_ptr<const Source>& source) {
  for (std::size_t open = complaint.find('['); open != std::string::npos;
       open = complaint.find('[', open + 1)) {
    const std::string name = complaint.substr(open + 1, complaint.find(']', open) - open - 1);
    for (const auto* places : {&file.joints, &file.links}) {
      if (const auto found = places->find(name); found != places->end()) return found->second;
    }
  }
  return {source, 1, 1};
}

}  // namespace

std::string root_element(const std::shared_ptr<const Source>& source) {
  tinyxml2::XMLDocument document;
  return parse_xml(source, document).Name();
}

UrdfFile parse_urdf(const std::shared_ptr<const Source>& source) {
  tinyxml2::XMLDocument document;
  Element& robot = parse_xml(source, document);
  UrdfFile file;
  Preparation(source, file).run(robot);
  tinyxml2::XMLPrinter text;
  robot.Accept(&text);
  Complaints complaints;
  try {
    file.model = urdf::parseURDF(text.CStr());
  } catch (const std::exception& error) {
    complaints.lines.emplace_back(error.what());
  }
  if (file.model && complaints.lines.empty()) return file;
  const std::string complaint = join(complaints.lines, "; ");
  throw InputError(place_blamed(complaint, file, source), "this is not a valid URDF: " + complaint,
                   "correct it; `check_urdf` gives the same verdict");
}

}  // namespace steel_sweep
