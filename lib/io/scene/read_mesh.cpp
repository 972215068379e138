#include "lib/io/scene/read_mesh.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>

#include <cstring>
#include "lib/base/text.h"
#include "lib/io/scene/read_ply.h"

namespace steel_sweep {

namespace {

double occurrences(std::string_view text, std::string_view word) {
  double count = 0;
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1))
    ++count;
  return count;
}

// Returns a lower bound, so that a mesh past the limit is refused before it is parsed.
double least_triangles(const std::string& kind, const std::string& bytes) {
  constexpr std::size_t kStlHeader = 84;
  constexpr std::size_t kStlRecord = 50;
  if (kind == ".obj") return occurrences(bytes, "\nf ");
  if (kind != ".stl" || bytes.size() < kStlHeader) return 0;
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[kStlHeader - sizeof count], sizeof count);
  return bytes.size() == kStlHeader + kStlRecord * count ? count : occurrences(bytes, "endfacet");
}

// Assimp skips an OBJ's vertex if one of its numbers starts with the point, as `.5` does.
std::string with_leading_zeros(const std::string& text) {
  std::string mended;
  for (const char letter : text) {
    if (letter == '.' && !mended.empty() &&
        std::string_view(" \t+-").find(mended.back()) != std::string_view::npos)
      mended += '0';
    mended += letter;
  }
  return mended;
}

}  // namespace

Surface read_surface(const std::filesystem::path& file, const std::string& bytes,
                     const SourceLocation& place) {
  const std::string kind = to_lower(file.extension().string());
  const auto refuse = [&](const std::string& cause) {
    return InputError(place, fmt::format("cannot read the mesh `{}`: {}", file.string(), cause),
                      "export it as OBJ, STL, DAE, PLY or GLB");
  };
  if (!contains({".obj", ".stl", ".dae", ".ply", ".glb"}, kind))
    throw refuse("its type is not known");
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError(place, fmt::format("`{}` is a Git LFS pointer, not the mesh", file.string()),
                     "run `git lfs pull`");
  if (kind == ".ply") return read_ply(bytes, place, refuse);
  check_triangle_count(least_triangles(kind, bytes), place);
  const bool is_obj = kind == ".obj";
  const std::string mended = is_obj ? with_leading_zeros(bytes) : "";
  const std::string& text = is_obj ? mended : bytes;
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);  // As ROS does.
  // An OBJ has no transforms, and applying them would merge its objects.
  const unsigned placing = is_obj ? 0U : unsigned{aiProcess_PreTransformVertices};
  const aiScene* scene = importer.ReadFileFromMemory(
      text.data(), text.size(), placing | aiProcess_Triangulate | aiProcess_ValidateDataStructure,
      kind.c_str() + 1);
  if (scene == nullptr) throw refuse(bytes.empty() ? "it is empty" : importer.GetErrorString());
  Surface surface;
  for (unsigned part = 0; part < scene->mNumMeshes; ++part) {
    const aiMesh& mesh = *scene->mMeshes[part];
    const auto first = static_cast<unsigned>(surface.points.size());
    check_triangle_count(static_cast<double>(surface.triangles.size()) + mesh.mNumFaces, place);
    for (unsigned index = 0; index < mesh.mNumVertices; ++index) {
      const aiVector3D& point = mesh.mVertices[index];
      surface.points.push_back({static_cast<double>(point.x), static_cast<double>(point.y),
                                static_cast<double>(point.z)});
      if (!(length(surface.points.back()) < 1e9)) throw refuse("a point is not finite");
    }
    for (unsigned index = 0; index < mesh.mNumFaces; ++index) {
      const aiFace& face = mesh.mFaces[index];
      const auto corner = [&](int which) { return static_cast<int>(first + face.mIndices[which]); };
      if (face.mNumIndices == 3) surface.triangles.push_back({corner(0), corner(1), corner(2)});
    }
    if (is_obj) surface.group_ends.push_back(surface.triangles.size());
  }
  if (surface.points.empty()) throw refuse("it has no points");
  return surface;
}

}  // namespace steel_sweep
