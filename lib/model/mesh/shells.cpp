#include "lib/model/mesh/shells.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <unordered_map>
#include "lib/model/disjoint_sets.h"

namespace steel_sweep {
namespace {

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

// Winds each triangle as its neighbours are wound, and each patch as most of its area was. Returns
// the patches, which are joined by edges that have just two sides.
std::vector<std::vector<int>> wind_alike(Surface& surface) {
  const std::vector<int> opposite = opposite_sides(surface);
  std::vector<int> signs(surface.triangles.size());
  std::vector<std::vector<int>> patches;
  for (int seed = 0; seed < std::ssize(signs); ++seed) {
    if (at(signs, seed) != 0) continue;
    at(signs, seed) = 1;
    std::vector<int>& patch = patches.emplace_back(1, seed);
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
  return patches;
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
    loops.unite(from, to);
    rim.emplace_back(
        from,
        cross(at(surface.points, from) - origin, at(surface.points, to) - origin) * (0.5 * excess));
  });
  std::map<int, Vector> areas;
  for (const auto& [point, area] : rim) areas[loops.find(point)] = areas[loops.find(point)] + area;
  double sum = 0;
  for (const auto& [loop, area] : areas) sum += length(area);
  return sum;
}

struct Shell {
  std::vector<int> triangles;
  double volume = 0;  // m³, signed
  Box box = {};
};

// Returns those triangles as a surface, with only their points.
Surface subset_of(const Surface& whole, const std::vector<int>& triangles) {
  Surface part;
  std::unordered_map<int, int> indices;
  for (const int member : triangles) {
    Triangle& triangle = part.triangles.emplace_back(at(whole.triangles, member));
    for (int& corner : triangle) {
      const auto [entry, is_new] = indices.try_emplace(corner, static_cast<int>(indices.size()));
      if (is_new) part.points.push_back(at(whole.points, corner));
      corner = entry->second;
    }
  }
  return part;
}

// Returns the indices of the triangles of each connected piece.
std::vector<std::vector<int>> connected_triangles(const Surface& surface,
                                                  const std::vector<int>& triangles) {
  DisjointSets sets(surface.points.size());
  for (const int member : triangles) {
    const auto [p, q, r] = at(surface.triangles, member);
    sets.unite(q, p);
    sets.unite(r, p);
  }
  std::map<int, std::size_t> ranks;
  std::vector<std::vector<int>> pieces;
  for (const int member : triangles) {
    const auto [rank, is_new] =
        ranks.try_emplace(sets.find(at(surface.triangles, member)[0]), pieces.size());
    if (is_new) pieces.emplace_back();
    pieces[rank->second].push_back(member);
  }
  return pieces;
}

std::vector<int> indices_between(std::size_t begin, std::size_t end) {
  std::vector<int> indices(end - begin);
  std::iota(indices.begin(), indices.end(), static_cast<int>(begin));
  return indices;
}

// Adds the triangles to the shells if they enclose something, and otherwise to `rest`.
void sort_out(const Surface& surface, const std::vector<int>& triangles, std::vector<Shell>& shells,
              std::vector<int>& rest) {
  constexpr double kPinholes = 5e-4;  // The share of the area that may be missing.
  const Surface part = subset_of(surface, triangles);
  Shell shell = {triangles, 0, box_of(part.points)};
  for (const Triangle& t : part.triangles) shell.volume += part.volume_under(t, part.points[0]);
  const double area = total_area(part);
  if (std::abs(shell.volume) > 1e-6 * area * std::sqrt(area) &&
      area_of_holes(part) <= kPinholes * area) {
    shells.push_back(std::move(shell));
  } else {
    rest.insert(rest.end(), triangles.begin(), triangles.end());
  }
}

bool lies_within(const Box& inner, const Box& outer) {
  const Vector below = inner.low - outer.low;
  const Vector above = outer.high - inner.high;
  return std::min({below.x, below.y, below.z, above.x, above.y, above.z}) > 0;
}

}  // namespace

std::vector<int> opposite_sides(const Surface& surface) {
  std::vector<int> opposite(3 * surface.triangles.size(), kNoSide);
  for_each_edge(surface, [&](const std::vector<int>& sides) {
    if (sides.size() != 2) return;
    at(opposite, sides[0]) = sides[1];
    at(opposite, sides[1]) = sides[0];
  });
  return opposite;
}

// Patches that are not closed alone may be so together, across cracks. A shell that is wound
// against the largest one, and lies within it, is a cavity and stays so.
std::size_t orient_outward(Surface& surface) {
  std::vector<Shell> shells;
  std::vector<int> patches;
  std::vector<int> sheets;
  for (const std::vector<int>& patch : wind_alike(surface))
    sort_out(surface, patch, shells, patches);
  for (const std::vector<int>& piece : connected_triangles(surface, patches))
    sort_out(surface, piece, shells, sheets);
  if (shells.empty()) return 0;
  const Shell& largest = *std::ranges::max_element(
      shells, {}, [](const Shell& shell) { return std::abs(shell.volume); });
  std::vector<Triangle> sorted;
  for (const Shell& shell : shells) {
    const bool is_inward = (lies_within(shell.box, largest.box) ? largest : shell).volume < 0;
    for (const int member : shell.triangles) {
      Triangle& triangle = sorted.emplace_back(at(surface.triangles, member));
      if (is_inward) std::swap(triangle[1], triangle[2]);
    }
  }
  const std::size_t closed = sorted.size();
  for (const int member : sheets) sorted.push_back(at(surface.triangles, member));
  surface.triangles = std::move(sorted);
  return closed;
}

std::vector<Surface> pieces_of(const Surface& given, std::size_t most) {
  std::vector<Surface> groups;
  const std::vector<std::size_t>& ends = given.group_ends;
  for (std::size_t group = 0; group < ends.size() && ends.size() > 1 && ends.size() <= most;
       ++group) {
    Surface object =
        welded(subset_of(given, indices_between(group == 0 ? 0 : ends[group - 1], ends[group])));
    tidy(object);
    if (orient_outward(object) < object.triangles.size()) {
      groups.clear();
      break;
    }
    groups.push_back(std::move(object));
  }
  if (groups.empty()) tidy(groups.emplace_back(welded(given)));
  std::vector<Surface> pieces;
  for (const Surface& group : groups) {
    const auto connected = connected_triangles(group, indices_between(0, group.triangles.size()));
    if (pieces.size() + connected.size() > most) return {};
    for (const std::vector<int>& piece : connected) pieces.push_back(subset_of(group, piece));
  }
  return pieces;
}

}  // namespace steel_sweep
