#include "lib/model/mesh/surface.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <tuple>
#include <unordered_map>

namespace steel_sweep {
namespace {

struct PointHash {
  std::size_t operator()(const Vector& point) const {
    std::uint64_t sum = 0;
    // Adding 0 makes -0 hash as 0 does.
    for (const double part : point.components())
      sum = std::rotl(sum ^ std::bit_cast<std::uint64_t>(part + 0.0), 29) * 0x9E3779B97F4A7C15U;
    return static_cast<std::size_t>(sum);
  }
};

// Moves each point onto an earlier one that is within the tolerance. In cells of twice that size,
// such a point is in one of eight.
void snap_points(Surface& surface, double tolerance) {
  std::unordered_map<Vector, Vector, PointHash> cells;
  const auto cell_of = [&](const Vector& point) {
    const Vector scaled = point * (0.5 / tolerance);
    return Vector{std::floor(scaled.x), std::floor(scaled.y), std::floor(scaled.z)};
  };
  for (Vector& point : surface.points) {
    for (int corner = 0; corner < 8; ++corner) {
      const auto sign = [&](int bit) { return (corner & bit) != 0 ? tolerance : -tolerance; };
      const auto found = cells.find(cell_of(point + Vector{sign(1), sign(2), sign(4)}));
      if (found == cells.end() || length(found->second - point) > tolerance) continue;
      point = found->second;
      break;
    }
    cells.try_emplace(cell_of(point), point);
  }
}

void drop_repeated_triangles(Surface& surface) {
  struct Entry {
    Triangle corners;  // Sorted.
    bool is_reversed;
    std::size_t index;

    bool operator<(const Entry& other) const {
      return std::tie(corners, is_reversed, index) <
             std::tie(other.corners, other.is_reversed, other.index);
    }
  };
  std::vector<Entry> entries;
  for (Triangle t : surface.triangles) {
    std::rotate(t.begin(), std::ranges::min_element(t), t.end());
    entries.push_back(
        {{t[0], std::min(t[1], t[2]), std::max(t[1], t[2])}, t[1] > t[2], entries.size()});
  }
  std::sort(entries.begin(), entries.end());
  std::size_t distinct = 0;
  std::size_t backs = 0;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const bool is_new = k == 0 || entries[k].corners != entries[k - 1].corners;
    distinct += is_new ? 1 : 0;
    backs += !is_new && entries[k].is_reversed != entries[k - 1].is_reversed ? 1U : 0U;
  }
  // A few pairs that are wound both ways are the faces at which two solids touch.
  const bool is_double_sided = backs == distinct;
  for (std::size_t k = 1; k < entries.size(); ++k) {
    if (entries[k].corners == entries[k - 1].corners &&
        (is_double_sided || entries[k].is_reversed == entries[k - 1].is_reversed))
      surface.triangles[entries[k].index] = {};
  }
  std::erase(surface.triangles, Triangle{});
}

}  // namespace

void Box::hold(const Vector& point) {
  low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

Box box_of(const std::vector<Vector>& points) {
  Box box;
  for (const Vector& point : points) box.hold(point);
  return box;
}

Surface welded(const Surface& given) {
  Surface surface;
  std::unordered_map<Vector, int, PointHash> known(given.points.size() / 4);
  std::vector<int> welded_indices;
  for (const Vector& point : given.points) {
    const auto [entry, is_new] = known.try_emplace(point, static_cast<int>(known.size()));
    if (is_new) surface.points.push_back(point);
    welded_indices.push_back(entry->second);
  }
  for (Triangle triangle : given.triangles) {
    for (int& corner : triangle) corner = at(welded_indices, corner);
    if (length(surface.area_of(triangle)) >= 1e-14) surface.triangles.push_back(triangle);
  }
  return surface;
}

void append_group(Surface& whole, const Surface& group) {
  const auto first = static_cast<int>(whole.points.size());
  whole.points.insert(whole.points.end(), group.points.begin(), group.points.end());
  for (const auto& [p, q, r] : group.triangles)
    whole.triangles.push_back({first + p, first + q, first + r});
  whole.group_ends.push_back(whole.triangles.size());
}

void tidy(Surface& surface) {
  constexpr double kRounding = 5e-5;  // Of the surface's size.
  if (surface.points.size() > 2 * surface.triangles.size() && !surface.triangles.empty()) {
    const Box box = box_of(surface.points);
    snap_points(surface, kRounding * length(box.high - box.low));
    surface = welded(surface);
  }
  drop_repeated_triangles(surface);
}

double total_area(const Surface& surface) {
  double area = 0;
  for (const Triangle& triangle : surface.triangles) area += length(surface.area_of(triangle)) / 2;
  return area;
}

// Over a simplex with n corners p, the mean of r·rᵀ is (s·sᵀ + Σ p·pᵀ)/(n·(n + 1)), with s = Σ p. A
// triangle of a closed shell has the origin as a fourth corner.
SolidMass mass_of(const Surface& surface, std::size_t closed) {
  constexpr double kSheetThickness = 1e-3;  // m
  const Vector origin = box_of(surface.points).centre();
  SolidMass mass;
  for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
    const Triangle& t = surface.triangles[index];
    const int corners = index < closed ? 4 : 3;
    const double weight = index < closed ? surface.volume_under(t, origin)
                                         : kSheetThickness * length(surface.area_of(t)) / 2;
    const Vector p = surface.corner(t, 0) - origin;
    const Vector q = surface.corner(t, 1) - origin;
    const Vector r = surface.corner(t, 2) - origin;
    mass.volume += weight;
    mass.centre = mass.centre + (p + q + r) * (weight / corners);
    for (const Vector& v : {p, q, r, p + q + r}) {
      for (std::size_t row = 0; row < 3; ++row)
        mass.mean_squares.at(row) =
            mass.mean_squares.at(row) +
            v * (v.components().at(row) * weight / (corners * (corners + 1)));
    }
  }
  const Vector centre = mass.centre * (1 / mass.volume);
  for (std::size_t row = 0; row < 3; ++row)
    mass.mean_squares.at(row) =
        mass.mean_squares.at(row) * (1 / mass.volume) - centre * centre.components().at(row);
  mass.centre = origin + centre;
  return mass;
}

}  // namespace steel_sweep
