#include "lib/model/mesh/surface.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <numeric>
#include <unordered_map>

namespace steel_sweep {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int root(int item) {
    while (at(parents_, item) != item) item = at(parents_, item) = at(parents_, at(parents_, item));
    return item;
  }
  void join(int first, int second) { at(parents_, root(first)) = root(second); }

 private:
  std::vector<int> parents_;
};

DisjointSets connected_points(const Surface& surface) {
  DisjointSets sets(surface.points.size());
  for (const Triangle& triangle : surface.triangles) {
    sets.join(triangle[1], triangle[0]);
    sets.join(triangle[2], triangle[0]);
  }
  return sets;
}

std::pair<int, int> ends_of(const Surface& surface, int side) {
  const Triangle& triangle = at(surface.triangles, side / 3);
  return {at(triangle, side % 3), at(triangle, (side + 1) % 3)};
}

// Calls visit(sides) for each edge, with all the sides that lie along it.
template <class Visit>
void for_each_edge(const Surface& surface, Visit visit) {
  std::vector<std::pair<std::uint64_t, int>> sorted;
  sorted.reserve(3 * surface.triangles.size());
  for (int side = 0; side < 3 * std::ssize(surface.triangles); ++side) {
    const auto [from, to] = ends_of(surface, side);
    sorted.emplace_back(static_cast<std::uint64_t>(std::min(from, to)) << 32U |
                            static_cast<std::uint64_t>(std::max(from, to)),
                        side);
  }
  std::ranges::sort(sorted);
  std::vector<int> sides;
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    sides.push_back(sorted[index].second);
    if (index + 1 < sorted.size() && sorted[index + 1].first == sorted[index].first) continue;
    visit(sides);
    sides.clear();
  }
}

// Winds each triangle as its neighbours are wound, and each patch as most of its area was.
void wind_alike(Surface& surface) {
  const std::vector<int> opposite = opposite_sides(surface);
  std::vector<int> signs(surface.triangles.size());
  for (int seed = 0; seed < std::ssize(signs); ++seed) {
    if (at(signs, seed) != 0) continue;
    at(signs, seed) = 1;
    std::vector<int> patch = {seed};
    double balance = 0;
    for (std::size_t next = 0; next < patch.size(); ++next) {
      const int own = patch[next];
      balance += at(signs, own) * length(surface.area_of(at(surface.triangles, own)));
      for (int side = 3 * own; side < 3 * own + 3; ++side) {
        const int other = at(opposite, side);
        if (other == kNoSide || at(signs, other / 3) != 0) continue;
        const bool clashes = ends_of(surface, side) == ends_of(surface, other);
        at(signs, patch.emplace_back(other / 3)) = clashes ? -at(signs, own) : at(signs, own);
      }
    }
    for (const int member : patch) at(signs, member) *= balance < 0 ? -1 : 1;
  }
  for (std::size_t index = 0; index < signs.size(); ++index) {
    if (signs[index] < 0) std::swap(surface.triangles[index][1], surface.triangles[index][2]);
  }
}

// Returns the area that the surface's rims enclose. The two lips of a crack cancel.
double area_of_holes(const Surface& surface) {
  std::vector<std::pair<int, Vector>> rim;
  DisjointSets loops(surface.points.size());
  const Vector& origin = surface.points[0];
  for_each_edge(surface, [&](const std::vector<int>& sides) {
    const auto [from, to] = ends_of(surface, sides[0]);
    int excess = 0;
    for (const int side : sides) excess += ends_of(surface, side).first == from ? 1 : -1;
    if (excess == 0) return;
    loops.join(from, to);
    rim.emplace_back(
        from,
        cross(at(surface.points, from) - origin, at(surface.points, to) - origin) * (0.5 * excess));
  });
  std::map<int, Vector> areas;
  for (const auto& [point, area] : rim) areas[loops.root(point)] = areas[loops.root(point)] + area;
  double sum = 0;
  for (const auto& [loop, area] : areas) sum += length(area);
  return sum;
}

// Returns the signed volume of the tetrahedron between a triangle and a point.
double volume_under(const Surface& surface, const Triangle& triangle, const Vector& apex) {
  return dot(surface.area_of(triangle), surface.corner(triangle, 0) - apex) / 6;
}

bool lies_within(const Box& inner, const Box& outer) {
  const Vector below = inner.low - outer.low;
  const Vector above = outer.high - inner.high;
  return std::min({below.x, below.y, below.z, above.x, above.y, above.z}) > 0;
}

// A shell that is wound against the largest one, and lies within it, is a cavity and stays so.
void turn_shells_outward(Surface& surface) {
  struct Shell {
    double volume = 0;
    Box box;
  };
  DisjointSets sets = connected_points(surface);
  std::map<int, Shell> shells;
  for (const Triangle& triangle : surface.triangles) {
    const int root = sets.root(triangle[0]);
    Shell& shell = shells[root];
    shell.volume += volume_under(surface, triangle, at(surface.points, root));
    for (const int corner : triangle) shell.box.hold(at(surface.points, corner));
  }
  const Shell& largest = std::ranges::max_element(shells, {}, [](const auto& entry) {
                           return std::abs(entry.second.volume);
                         })->second;
  for (Triangle& triangle : surface.triangles) {
    const Shell& shell = shells.at(sets.root(triangle[0]));
    if ((lies_within(shell.box, largest.box) ? largest : shell).volume < 0)
      std::swap(triangle[1], triangle[2]);
  }
}

// Returns those triangles, and only their points.
Surface subset_of(const Surface& whole, std::size_t begin, std::size_t end) {
  Surface part;
  for (std::size_t index = begin; index < end; ++index) {
    const auto first = static_cast<int>(part.points.size());
    for (const int corner : whole.triangles[index]) part.points.push_back(at(whole.points, corner));
    part.triangles.push_back({first, first + 1, first + 2});
  }
  return welded(part);
}

// Returns false if there would be over `most` pieces.
bool add_connected_pieces(Surface surface, std::size_t most, std::vector<Surface>& pieces) {
  DisjointSets sets = connected_points(surface);
  std::map<int, std::size_t> ranks;
  for (const Triangle& triangle : surface.triangles)
    ranks.emplace(sets.root(triangle[0]), ranks.size());
  if (pieces.size() + ranks.size() > most) return false;
  if (ranks.size() == 1) {
    pieces.push_back(std::move(surface));
    return true;
  }
  const auto rank_of = [&](const Triangle& triangle) { return ranks.at(sets.root(triangle[0])); };
  std::ranges::stable_sort(surface.triangles, {}, rank_of);
  for (std::size_t begin = 0, end = 0; begin < surface.triangles.size(); begin = end) {
    while (end < surface.triangles.size() &&
           rank_of(surface.triangles[end]) == rank_of(surface.triangles[begin]))
      ++end;
    pieces.push_back(subset_of(surface, begin, end));
  }
  return true;
}

// Over a simplex with n corners p, the mean of r·rᵀ is (s·sᵀ + Σ p·pᵀ)/(n·(n + 1)), with s = Σ p.
// With n = 4, each triangle has the origin as its fourth corner.
template <class Weight>
SolidMass mass_of_simplices(const Surface& surface, int corners, Weight weight_of) {
  const Vector origin = box_of(surface.points).centre();
  SolidMass mass;
  for (const Triangle& t : surface.triangles) {
    const double weight = weight_of(t, origin);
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
  const auto hash = [](const Vector& point) {
    std::uint64_t sum = 0;
    // Adding 0 makes -0 hash as 0 does.
    for (const double part : point.components())
      sum = std::rotl(sum ^ std::bit_cast<std::uint64_t>(part + 0.0), 29) * 0x9E3779B97F4A7C15U;
    return static_cast<std::size_t>(sum);
  };
  Surface surface;
  std::unordered_map<Vector, int, decltype(hash)> known(given.points.size() / 4);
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

std::vector<int> opposite_sides(const Surface& surface) {
  std::vector<int> opposite(3 * surface.triangles.size(), kNoSide);
  for_each_edge(surface, [&](const std::vector<int>& sides) {
    if (sides.size() != 2) return;
    at(opposite, sides[0]) = sides[1];
    at(opposite, sides[1]) = sides[0];
  });
  return opposite;
}

bool orient_outward(Surface& surface) {
  constexpr double kPinholes = 0.005;  // The share of the area that may be missing.
  if (surface.triangles.empty()) return false;
  wind_alike(surface);
  const double area = total_area(surface);
  if (area_of_holes(surface) > kPinholes * area) return false;
  turn_shells_outward(surface);
  // A sheet that has each triangle twice has no holes, and no inside either.
  return enclosed_mass(surface).volume > 1e-6 * area * std::sqrt(area);
}

std::vector<Surface> pieces_of(const Surface& given, std::size_t most) {
  std::vector<Surface> groups;
  const std::size_t count = given.group_ends.size() > 1 ? given.group_ends.size() : 0;
  for (std::size_t group = 0; group < count && count <= most; ++group) {
    groups.push_back(
        subset_of(given, group == 0 ? 0 : given.group_ends[group - 1], given.group_ends[group]));
    if (groups.back().triangles.empty()) {
      groups.pop_back();
    } else if (!orient_outward(groups.back())) {
      groups.clear();
      break;
    }
  }
  if (groups.empty()) groups.push_back(welded(given));
  std::vector<Surface> pieces;
  for (Surface& group : groups) {
    if (!add_connected_pieces(std::move(group), most, pieces)) return {};
  }
  return pieces;
}

double total_area(const Surface& surface) {
  double area = 0;
  for (const Triangle& triangle : surface.triangles) area += length(surface.area_of(triangle)) / 2;
  return area;
}

SolidMass enclosed_mass(const Surface& surface) {
  return mass_of_simplices(surface, 4, [&](const Triangle& triangle, const Vector& origin) {
    return volume_under(surface, triangle, origin);
  });
}

SolidMass sheet_mass(const Surface& surface, double thickness) {
  return mass_of_simplices(surface, 3, [&](const Triangle& triangle, const Vector&) {
    return thickness * length(surface.area_of(triangle)) / 2;
  });
}

}  // namespace steel_sweep
