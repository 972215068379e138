// Groups the bodies that may have traded energy, so that what one group loses cannot hide what
// another gains. Islands only ever merge.
#pragma once

#include "kernels/measure/metrics_state.h"

namespace steel_sweep::measure {

SHARED std::size_t island_of(const MetricsState& metrics, std::size_t body) {
  const List<BodyEnergy> energies = metrics.energies;
  while (energies[body].island != body)
    body = energies[body].island = energies[energies[body].island].island;
  return body;
}

SHARED void merge_islands(const MetricsState& metrics, std::size_t first, std::size_t second) {
  const std::size_t root = island_of(metrics, first);
  const std::size_t other = island_of(metrics, second);
  if (root == other) return;
  metrics.energies[other].island = root;
  metrics.energies[root].top_kinetic += metrics.energies[other].top_kinetic;
  metrics.energies[root].is_pushed =
      metrics.energies[root].is_pushed || metrics.energies[other].is_pushed;
  --metrics.search->island_count;
}

SHARED bool can_be_pushed(const ModelBody& body) { return body.part != kNoBody; }

// Starts with one island for each body, and merges the links that joints, loops and mimics connect.
SHARED void start_islands(const MetricsState& metrics) {
  const Model& model = metrics.config->model;
  std::size_t count = 0;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    metrics.energies[body].island = body;
    if (can_be_pushed(model.bodies[body])) metrics.sorted_bodies[count++].index = body;
  }
  metrics.search->island_count = count;
  const auto tie = [&](int first, int second) {
    if (first != kNoBody && second != kNoBody && can_be_pushed(at(model.bodies, first)) &&
        can_be_pushed(at(model.bodies, second)))
      merge_islands(metrics, static_cast<std::size_t>(first), static_cast<std::size_t>(second));
  };
  for (const Sorted& item : metrics.sorted_bodies) {
    const kernels::BodyInfo& info = model.bodies[item.index].info;
    if (info.role >= Role::kJointed) tie(info.parent, static_cast<int>(item.index));
  }
  for (const ModelLoop& loop : model.loops) tie(loop.parent, loop.child);
  for (const BodyPair& pair : model.tied_bodies) tie(pair.first, pair.second);
  for (const ModelMimic& mimic : model.mimics)
    tie(static_cast<int>(at(model.dofs, mimic.leader).body),
        static_cast<int>(at(model.dofs, mimic.follower).body));
}

// Drives can supply much energy, so a free body joins a link's island only once a link has pushed
// it.
SHARED bool may_have_met(const MetricsState& metrics, const FrameView& frame, std::size_t a,
                         std::size_t b) {
  using BodyMonitor = kernels::BodyMonitorOf<float>;
  const auto is_free = [&](std::size_t body) {
    return metrics.config->model.bodies[body].info.role == Role::kFree;
  };
  if (!frame.is_monitored() || is_free(a) == is_free(b)) return true;
  return number_in<BodyMonitor>(frame.lane, kernels::kBodyMonitors, is_free(a) ? a : b,
                                offsetof(BodyMonitor, has_met_link)) > 0;
}

// Merges islands whose bodies' bounding spheres may have touched. `travel` is the most that any
// body can have moved since the last call, in m.
SHARED void merge_near_islands(const MetricsState& metrics, const FrameView& frame, double travel) {
  if (metrics.search->island_count <= 1) return;
  const Model& model = metrics.config->model;
  const List<Sorted> sorted = metrics.sorted_bodies;
  double largest = 0;
  for (Sorted& item : sorted) {
    item.place = sorting_place(frame.states[item.index].centre);
    largest = std::max(largest, model.bodies[item.index].radius);
  }
  sort_by_place(sorted);
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const std::size_t a = sorted[i].index;
    const double reach = model.bodies[a].radius + model.contact_range + 2 * travel;
    for (std::size_t j = i + 1;
         j < sorted.size() && sorted[j].place <= sorted[i].place + reach + largest; ++j) {
      const std::size_t b = sorted[j].index;
      const Vector apart = frame.states[b].centre - frame.states[a].centre;
      const double range = reach + model.bodies[b].radius;
      if (dot(apart, apart) <= range * range && may_have_met(metrics, frame, a, b))
        merge_islands(metrics, a, b);
    }
  }
}

}  // namespace steel_sweep::measure
