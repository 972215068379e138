// Tells a model file's format, and what to do about a format that we do not read.
#include <fmt/core.h>

#include <map>

#include "lib/io/files/encoding.h"
#include "lib/io/import/readers.h"
#include "lib/io/import/urdf_file.h"

namespace steel_sweep {
namespace {

struct ForeignFormat {
  const char* what;
  const char* remedy;
};

constexpr ForeignFormat kSdformat = {
    "an SDFormat file", "give the URDF that it was made from, or convert it to URDF, MJCF or USD"};
constexpr ForeignFormat kBareMesh = {
    "a mesh, with no mass or place",
    "name it in a scene's body, as in `bodies: [{mesh: FILE, position: [0, 0, 1]}]`"};

const std::map<std::string, ForeignFormat>& foreign_formats() {
  static const std::map<std::string, ForeignFormat> formats = {
      {".sdf", kSdformat},
      {".world", kSdformat},
      {".py",
       {"a Python script",
        "`steel-sweep capture SCRIPT.py -o sweep.yaml` runs a Newton script and writes a sweep of "
        "it"}},
      {".mjb", {"a compiled MuJoCo model", "give the MJCF that it was compiled from"}},
      {".obj", kBareMesh},
      {".stl", kBareMesh},
      {".dae", kBareMesh}};
  return formats;
}

std::string extension_of(const std::filesystem::path& file) {
  return to_lower(file.extension().string());
}
bool is_usd(const std::filesystem::path& file) {
  return contains({".usd", ".usda", ".usdc", ".usdz"}, extension_of(file));
}

[[noreturn]] void refuse_format(const std::filesystem::path& file, const ForeignFormat& format) {
  throw InputError(place_named(file.string()),
                   fmt::format("this is {}, which is not read as a model", format.what),
                   format.remedy);
}

}  // namespace

const Names& reader_names() {
  static const Names names = {"urdfdom", "mujoco", "newton"};
  return names;
}

bool is_model_file(const std::filesystem::path& file) {
  return contains({".urdf", ".xml", ".mjcf", ".xacro"}, extension_of(file)) || is_usd(file) ||
         foreign_formats().contains(extension_of(file));
}

std::shared_ptr<const Source> identify_format(const std::string& bytes, LoadRequest& request) {
  if (const auto foreign = foreign_formats().find(extension_of(request.file));
      foreign != foreign_formats().end())
    refuse_format(request.file, foreign->second);
  request.reader = Reader::kNewton;
  request.loader = "add_usd";
  if (is_usd(request.file)) return place_named(request.file.string()).source;

  std::shared_ptr<const Source> source = decode_markup(request.file.string(), bytes);
  const std::string root = root_element(source);
  if (root == "sdf") refuse_format(request.file, kSdformat);
  if (root != "robot" && root != "mujoco")
    throw InputError({source, 1, 1}, fmt::format("its root element is <{}>", root),
                     "a URDF's is <robot>, and an MJCF's is <mujoco>");
  request.loader = root == "robot" ? "add_urdf" : "add_mjcf";
  // Only Newton knows what its loader's arguments do.
  if (request.arguments.items.empty())
    request.reader = root == "robot" ? Reader::kUrdfdom : Reader::kMujoco;
  return source;
}

}  // namespace steel_sweep
