#include "lib/model/mesh/distances.h"

#include <atomic>

#include "kernels/measure/crossings.h"
#include "kernels/mesh/distance.h"
#include "lib/base/parallel.h"
#include "lib/model/mesh/mesh_writer.h"

namespace steel_sweep {
namespace {

namespace scalar = kernels::lanes1;

// Calls visit(item) for at most about `most` items, evenly spread, until it returns false.
template <class Item, class Visit>
void for_a_sample_of(const std::vector<Item>& items, std::size_t most, Visit visit) {
  const std::size_t stride = 1 + items.size() / most;
  for (std::size_t index = 0; index < items.size() && visit(items[index]);) index += stride;
}

// Calls visit(point) over a lattice on each triangle, until it returns false.
template <class Visit>
void for_each_lattice_point(const Surface& surface, double spacing, Visit visit) {
  for (const Triangle& t : surface.triangles) {
    const Vector first = surface.corner(t, 1) - surface.corner(t, 0);
    const Vector second = surface.corner(t, 2) - surface.corner(t, 0);
    const int count = 1 + static_cast<int>(std::sqrt(length(surface.area_of(t))) / spacing);
    for (int i = 0; i < count; ++i) {
      for (int j = 0; i + j < count; ++j) {
        if (!visit(surface.corner(t, 0) + first * ((i + 1.0 / 3) / count) +
                   second * ((j + 1.0 / 3) / count)))
          return;
      }
    }
  }
}

// The point is in the coordinates that the hull was made from. Outside, this is a lower bound.
double height_over(const Mesh& hull, const Vector& point) {
  const kernels::HullFace* faces = records_of(hull.header(), hull.header().faces);
  const kernels::VectorOf<float> local = as_floats(point - hull.centre);
  float height = -scalar::kHuge;
  for (int face = 0; face < hull.header().faces.count; ++face)
    height = std::max(height, scalar::dot(faces[face].normal, local) - faces[face].offset);
  return static_cast<double>(height);
}

scalar::TriangleOffset nearest_offset(const Mesh& mesh, const Vector& point, double radius) {
  return scalar::nearest_triangle(mesh.header(), as_floats(point), static_cast<float>(radius), 1,
                                  true)
      .offset;
}

double signed_length(const Mesh& mesh, const scalar::TriangleOffset& offset) {
  const auto distance = static_cast<double>(scalar::distance_of(offset));
  return mesh.header().is_closed != 0 && offset.height < 0 ? -distance : distance;
}

// Fills one row of the grid. Far from the surface, where the search is slow and only a lower bound
// is needed, a distance is carried on from the sample before.
void fill_row(const Mesh& mesh, const kernels::MeshGrid& grid, int row, float* values) {
  const auto spacing = static_cast<double>(grid.spacing);
  const int y = row % grid.counts.y;
  const int z = row / grid.counts.y;
  double distance = 0;
  for (int x = 0; x < grid.counts.x; ++x) {
    const Vector point = widened(grid.low) + Vector{1.0 * x, 1.0 * y, 1.0 * z} * spacing;
    distance = distance > 8 * spacing ? distance - spacing : signed_distance(mesh, point);
    values[x] = static_cast<float>(distance);
  }
}

}  // namespace

// The search is quickest within a small radius, so that grows until something is found.
double signed_distance(const Mesh& mesh, const Vector& point) {
  double radius = mesh.radius / 64;
  while (true) {
    const scalar::TriangleOffset offset = nearest_offset(mesh, point, radius);
    if (scalar::is_found(offset) || radius > 2 * (length(point) + mesh.radius))
      return signed_length(mesh, offset);
    radius *= 2;
  }
}

// The points lie behind places that are spread evenly over the area. Only some are tried as the
// deepest.
void add_wall_points(Mesh& mesh) {
  constexpr int kPoints = 256;
  constexpr double kLeastShare = 0.005;  // Of the radius. Even a sheet may sink a little.
  const double stride = total_area(mesh) / kPoints;
  std::vector<kernels::VectorOf<float>> points;
  double area = stride / 2;
  for (const Triangle& t : mesh.triangles) {
    const double own = length(mesh.area_of(t)) / 2;
    for (area += own; area > stride;) {
      area -= stride;
      const auto count = static_cast<double>(points.size() + 1);
      const double root = std::sqrt(std::fmod(count * 0.7548776662, 1));  // The R2 sequence.
      const double share = std::fmod(count * 0.5698402910, 1);
      Vector point = mesh.corner(t, 0) * (1 - root) + mesh.corner(t, 1) * (root * share) +
                     mesh.corner(t, 2) * (root * (1 - share));
      const Vector inward = mesh.area_of(t) * (-0.5 * mesh.radius / own);
      if (mesh.header().is_closed != 0) {
        if (const auto exit =
                measure::first_piercing(mesh.header(), point + inward * 1e-5, point + inward * 2))
          point = (point + exit->point) * 0.5;
      }
      points.push_back(as_floats(point));
    }
  }
  mesh.inner_point = widened(points[points.size() / 2]);
  for_a_sample_of(points, 48, [&](const kernels::VectorOf<float>& point) {
    if (const double depth = -signed_distance(mesh, widened(point)); depth > mesh.thickness) {
      mesh.thickness = depth;
      mesh.inner_point = widened(point);
    }
    return mesh.header().is_closed != 0;
  });
  if (mesh.thickness == 0) mesh.thickness = kLeastShare * mesh.radius;
  MeshWriter writer(mesh);
  writer.header.wall_points = writer.append(points);
  writer.finish();
}

void add_distance_field(Mesh& mesh, int resolution, const Progress& progress) {
  constexpr int kPadding = 2;  // Cells beyond the mesh on each side.
  const double longest = std::ranges::max(mesh.half.components());
  const double spacing = 2 * longest / (resolution - 1 - 2 * kPadding);
  const auto count = [&](double half) {
    return std::min(static_cast<int>(2 * half / spacing) + 2 + 2 * kPadding, resolution);
  };
  const kernels::VectorOf<int> counts = {count(mesh.half.x), count(mesh.half.y),
                                         count(mesh.half.z)};
  const Vector extent = Vector{counts.x - 1.0, counts.y - 1.0, counts.z - 1.0} * spacing;
  kernels::MeshGrid grid = {{}, counts, as_floats(extent * -0.5), static_cast<float>(spacing)};
  const int rows = counts.y * counts.z;
  std::vector<float> distances(static_cast<std::size_t>(rows) * static_cast<std::size_t>(counts.x));
  std::atomic<int> done = 0;
  parallel_for(static_cast<std::size_t>(rows), available_threads(),
               [&](std::size_t row, std::size_t) {
                 fill_row(mesh, grid, static_cast<int>(row),
                          &distances[row * static_cast<std::size_t>(counts.x)]);
                 progress(static_cast<double>(++done) / rows);
               });
  MeshWriter writer(mesh);
  grid.distances = writer.append(distances);
  writer.header.grid = grid;
  writer.finish();
  mesh.form = CollideAs::kSdf;
  mesh.sdf_resolution = resolution;
  const kernels::MeshArray<kernels::VectorOf<float>> walls = mesh.header().wall_points;
  for (const auto& point :
       std::span(records_of(mesh.header(), walls), static_cast<std::size_t>(walls.count)))
    mesh.lost_share +=
        scalar::sample_field(mesh.header(), point).distance > 0 ? 1.0 / walls.count : 0;
  for_a_sample_of(mesh.triangles, 20'000, [&](const Triangle& t) {
    for (const Vector& point : {mesh.centre_of(t), mesh.corner(t, 0)}) {
      const float error = scalar::sample_field(mesh.header(), as_floats(point)).distance;
      mesh.deviation = std::max(mesh.deviation, static_cast<double>(std::abs(error)));
    }
    return true;
  });
}

double depth_within(const Mesh& hull, const Surface& surface, double enough) {
  double depth = 0;
  for_a_sample_of(surface.triangles, 20'000, [&](const Triangle& t) {
    depth = std::max(depth, -height_over(hull, surface.centre_of(t)));
    return depth <= enough;
  });
  return depth;
}

double deviation_of(const std::vector<Mesh>& hulls, const Mesh& mesh, double enough) {
  constexpr double kSamples = 2000;
  double area = 0;
  for (const Mesh& hull : hulls) area += total_area(hull);
  double farthest = 0;
  for (const Mesh& hull : hulls) {
    for_each_lattice_point(hull, std::sqrt(area / kSamples), [&](const Vector& point) {
      const Vector local = point + hull.centre - mesh.centre;
      if (!scalar::is_found(nearest_offset(mesh, local, farthest)))
        farthest = std::max(farthest, signed_distance(mesh, local));
      return farthest <= enough;
    });
  }
  for_a_sample_of(mesh.points, 2000, [&](const Vector& point) {
    double least = kInfinity;
    for (std::size_t index = 0; index < hulls.size() && least > farthest; ++index)
      least = std::min(least, height_over(hulls[index], point + mesh.centre));
    farthest = std::max(farthest, least);
    return farthest <= enough;
  });
  return farthest;
}

}  // namespace steel_sweep
