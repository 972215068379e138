#include "lib/io/scene/read_controller.h"

#include <fmt/core.h>

#include <filesystem>

#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/typed_json.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

void list_named_files(const Node& node, const std::filesystem::path& folder, Names& files) {
  if (std::error_code error; node.is_scalar() && is_regular_file(folder / node.text, error))
    files.push_back((folder / node.text).lexically_normal().string());
  for (const Node& item : node.items) list_named_files(item, folder, files);
}

}  // namespace

const Names& controller_keys() {
  static const Names keys = {"python", "class", "args", "sha256"};
  return keys;
}

std::optional<ControllerSpec> read_controller(const Node* block, const Assignments& assignments) {
  constexpr std::string_view kPrefix = "controller.args.";
  const Node* written = block != nullptr ? block->find("args") : nullptr;
  Node arguments = written != nullptr ? *written : map_node();
  expect_map(arguments, "the class's arguments, by name");
  for (const Node* assignment : assignments) {
    if (!assignment->key.starts_with("controller.")) continue;
    if (block == nullptr)
      throw InputError(assignment->key_place, "the scene has no controller",
                       "add `controller` to it");
    if (!assignment->key.starts_with(kPrefix))
      throw InputError(assignment->key_place,
                       fmt::format("there is no setting `{}`", assignment->key),
                       "write `controller.args.NAME`");
    put(arguments, assignment->key.substr(kPrefix.size()), *assignment);
  }
  if (block == nullptr) return std::nullopt;
  expect_keys(*block, controller_keys(), "a controller");
  for (const Node& argument : arguments.items) refuse_debris(argument);
  ControllerSpec spec = {block->find("python")->text,
                         read_text(require(*block, "class", "name the class in that file")),
                         typed_json(arguments).dump(),
                         {}};
  list_named_files(arguments, std::filesystem::path(spec.file).parent_path(), spec.argument_files);
  return spec;
}

}  // namespace steel_sweep
