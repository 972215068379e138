// Writes a mesh as the kernels read it.
#pragma once

#include <cstring>

#include "kernels/shape_data.h"
#include "lib/model/mesh.h"

namespace steel_sweep {

inline kernels::VectorOf<float> as_floats(const Vector& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

template <class Record>
void append_words(std::vector<int>& words, const Record& record) {
  words.resize(words.size() + sizeof record / sizeof(int));
  std::memcpy(&words[words.size() - sizeof record / sizeof(int)], &record, sizeof record);
}

// Writes the header and the points.
inline void start_words(Mesh& mesh, std::size_t faces, std::size_t triangles, std::size_t nodes) {
  append_words(mesh.words,
               kernels::MeshHeader{static_cast<int>(mesh.points.size()), static_cast<int>(faces),
                                   static_cast<int>(triangles), static_cast<int>(nodes)});
  for (const Vector& point : mesh.points) append_words(mesh.words, as_floats(point));
}

}  // namespace steel_sweep
