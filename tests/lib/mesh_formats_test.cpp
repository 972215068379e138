// PLY and GLB files of one tetrahedron, whose edges along the axes are 1, 2 and 3 m long.
#include <fmt/core.h>

#include <bit>

#include "lib/io/scene/read_mesh.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

constexpr std::array<float, 12> kCorners = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3};
constexpr std::array<int, 12> kFaces = {0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2};

template <class Number>
std::string encoded(Number value, const std::string& format = "binary_little_endian") {
  if (format == "ascii") return fmt::format("{} ", +value);
  auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
  if (format == "binary_big_endian") std::ranges::reverse(raw);
  return {raw.begin(), raw.end()};
}

std::string tetrahedron_ply(const std::string& format) {
  std::string bytes = "ply\r\nformat " + format +
                      " 1.0\r\ncomment element x 9\nelement vertex 4\n"
                      "property float x\nproperty float y\nproperty float z\nproperty uchar red\n"
                      "element face 4\nproperty list uchar int vertex_indices\nend_header\n";
  for (std::size_t index = 0; index < kCorners.size(); ++index)
    bytes +=
        encoded(kCorners[index], format) + (index % 3 == 2 ? encoded<std::uint8_t>(9, format) : "");
  for (std::size_t index = 0; index < kFaces.size(); ++index)
    bytes +=
        (index % 3 == 0 ? encoded<std::uint8_t>(3, format) : "") + encoded(kFaces[index], format);
  return bytes;
}

// Its node doubles the size.
std::string tetrahedron_glb() {
  std::string json = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0, "scale": [2, 2, 2]}], "buffers": [{"byteLength": 96}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 48}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5125, "count": 12, "type": "SCALAR"}]})";
  json.resize((json.size() + 3) / 4 * 4, ' ');
  std::string chunks =
      encoded(static_cast<int>(json.size())) + "JSON" + json + encoded(96) + "BIN" + '\0';
  for (const float number : kCorners) chunks += encoded(number);
  for (const int number : kFaces) chunks += encoded(number);
  return "glTF" + encoded(2) + encoded(static_cast<int>(chunks.size()) + 12) + chunks;
}

TEST(MeshFormats, GiveTheTetrahedronOrRefuseAFileThatIsCutShort) {
  for (const auto& [name, bytes, scale] : {std::tuple{"t.ply", tetrahedron_ply("ascii"), 1.0},
                                           {"t.ply", tetrahedron_ply("binary_little_endian"), 1.0},
                                           {"t.PLY", tetrahedron_ply("binary_big_endian"), 1.0},
                                           {"t.glb", tetrahedron_glb(), 2.0}}) {
    const SolidMass solid = mass_of(read_surface(name, bytes, {}), 4);
    EXPECT_NEAR(solid.volume, scale * scale * scale, 1e-9) << name;
    EXPECT_NEAR(length(solid.centre - Vector{0.25, 0.5, 0.75} * scale), 0, 1e-9) << name;
    for (std::size_t size = 0; size + 1 < bytes.size(); size += 3)
      EXPECT_THROW(read_surface(name, bytes.substr(0, size), {}), InputError) << name << size;
  }
}

}  // namespace
}  // namespace steel_sweep
