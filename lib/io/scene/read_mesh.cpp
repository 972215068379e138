// Reads mesh files with Assimp.
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>

#include "lib/base/text.h"
#include "lib/model/mesh.h"

namespace steel_sweep {

Surface read_surface(const std::filesystem::path& file, const std::string& bytes,
                     const SourceLocation& place) {
  const std::string kind = to_lower(file.extension().string());
  const auto refuse = [&](const std::string& cause) {
    return InputError(place, fmt::format("cannot read the mesh `{}`: {}", file.string(), cause),
                      "export it as OBJ, STL or DAE");
  };
  if (!contains({".obj", ".stl", ".dae"}, kind)) throw refuse("its type is not known");
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError(place, fmt::format("`{}` is a Git LFS pointer, not the mesh", file.string()),
                     "run `git lfs pull`");
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);  // As ROS does.
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(),
      aiProcess_Triangulate | aiProcess_PreTransformVertices | aiProcess_ValidateDataStructure,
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
  }
  if (surface.points.empty()) throw refuse("it has no points");
  return surface;
}

}  // namespace steel_sweep
