#include "lib/remote/model_files.h"

#include <fmt/core.h>

#include "lib/io/files/digest.h"
#include "lib/io/files/embedded.h"
#include "lib/io/files/files.h"
#include "lib/io/files/stored_json.h"
#include "lib/io/yaml/typed_json.h"
#include "lib/remote/describe_parts.h"
#include "lib/remote/protocol.h"

namespace steel_sweep {
namespace {

// The arguments of Newton's loader. Those of the import's `options` come last, and so hold.
Stored loader_arguments(const LoadRequest& request) {
  Stored arguments = Stored::object();
  const ImportOptions& options = request.options;
  if (options.floating) arguments["floating"] = *options.floating;
  if (!request.self_collides) arguments["enable_self_collisions"] = false;
  if (request.loader == "add_urdf" && !options.search_roots.empty())
    arguments["package_dirs"] = options.search_roots;
  if (request.arguments.is_map()) arguments.update(typed_json(request.arguments));
  return arguments;
}

std::string python_literal(const Stored& json) {
  if (json.is_null()) return "None";
  if (json.is_boolean()) return json.get<bool>() ? "True" : "False";
  if (!json.is_structured()) return json.dump(-1, ' ', false, Stored::error_handler_t::replace);
  Names items;
  for (const auto& item : json.items())
    items.push_back((json.is_object() ? python_literal(item.key()) + ": " : "") +
                    python_literal(item.value()));
  return json.is_object() ? "{" + join(items, ", ") + "}" : "[" + join(items, ", ") + "]";
}

// The entry's name follows from all that is known before the file is read.
std::filesystem::path cache_entry(const std::string& request, const std::filesystem::path& file,
                                  const std::string& python) {
  std::string identity = request + python + sha256_hex(read_file(file, {}));
  for (const EmbeddedFile& source : worker_files()) identity += source.text;
  return cache_folder() / "models" / (sha256_hex(identity) + ".json");
}

// Whether each file of the list has its digest. A file without a digest must still be missing.
bool are_unchanged(const Stored& files, const std::filesystem::path& folder) {
  return std::ranges::all_of(files, [&](const Stored& input) {
    const std::filesystem::path file = folder / input.at("file").get<std::string>();
    std::error_code error;
    return input.contains("sha256")
               ? sha256_hex(read_file(file, {})) == input.at("sha256").get<std::string>()
               : !exists(file, error);
  });
}

// Returns "" unless the entry is there, whole and current.
std::string cached_scene(const std::filesystem::path& entry, const std::filesystem::path& folder) {
  std::string scene;
  ErrorList().attempt([&] {
    scene = read_stored(read_stored_file(entry, ""), {}, "", [&](const Stored& reply) {
      const bool is_current = are_unchanged(reply.at("scene").at("inputs"), folder) &&
                              are_unchanged(reply.at("watched"), folder);
      return is_current ? reply.at("scene").dump() : "";
    });
  });
  return scene;
}

}  // namespace

std::string request_json(const LoadRequest& request, const std::string& prefix,
                         const Transform& frame) {
  const ImportOptions& options = request.options;
  return Stored{{"path", absolute(request.file).string()},
                {"reader", reader_names().at(static_cast<std::size_t>(request.reader))},
                {"loader", request.loader},
                {"arguments", loader_arguments(request)},
                {"repair", options.repair},
                {"floating", options.floating ? Stored(*options.floating) : nullptr},
                {"keyframe", options.keyframe},
                {"self_collision", request.self_collides},
                {"prefix", prefix},
                {"frame", pose_json(frame)}}
      .dump(-1, ' ', false, Stored::error_handler_t::replace);
}

std::string loader_call(const LoadRequest& request, bool by_mujoco, const Transform& frame) {
  const std::string file = python_literal(request.file.string());
  if (by_mujoco) return fmt::format("mujoco.MjSpec.from_file({})", file);
  if (request.loader == kSavedBuilder)
    return fmt::format("the script's own ModelBuilder, from {}", file);
  std::string text = fmt::format("builder.{}({}", request.loader, file);
  const Stored arguments = loader_arguments(request);
  for (const auto& argument : arguments.items())
    text += fmt::format(", {}={}", argument.key(), python_literal(argument.value()));
  if (pose_json(frame) != pose_json({}))
    text += fmt::format(", xform=wp.transform(*{})", python_literal(pose_json(frame)));
  return text + ")";
}

std::string read_with_worker(const LoadRequest& request, Worker& worker,
                             const std::string& python) {
  const auto refusal = [&](const std::string& cause) {
    return RunError(fmt::format("`{}` is read by {}, which cannot run: {}. {}",
                                request.file.string(),
                                request.reader == Reader::kMujoco ? "MuJoCo" : "Newton", cause,
                                installation_advice(python)));
  };
  if (python.empty()) throw refusal("the engines are not installed");
  const std::string json = request_json(request);
  const std::filesystem::path entry = cache_entry(json, request.file, python);
  if (std::string scene = cached_scene(entry, request.file.parent_path()); !scene.empty())
    return scene;
  const std::lock_guard lock(worker.mutex);
  try {
    Stored header = Stored::parse(json);
    header["do"] = "import";
    const Message reply = worker.call({std::move(header)});
    if (reply.header.contains("watched")) store_in_cache(entry, reply.header.dump());
    return reply.header.at("scene").dump();
  } catch (const EngineFailure& failure) {
    throw refusal(failure.what());
  }
}

}  // namespace steel_sweep
