// Contact reduction: chooses the few contacts that a pair keeps from its many candidates.
#pragma once

#include "kernels/collision/manifold.h"

namespace KERNEL_NAMESPACE {

// A lane's candidates keep their order, whichever the other lanes have.
template <int Capacity>
struct Candidates {
  ContactPoint points[static_cast<unsigned>(Capacity)];
  Mask has[static_cast<unsigned>(Capacity)];
  int count = 0;
};

// Takes the deepest contact first. The earlier one wins a near tie, so that rounding does not move
// a resting body's points. Returns the lanes that have any.
template <int Capacity>
KERNEL_INLINE Mask choose_deepest(const Candidates<Capacity>& candidates, Real scale,
                                  ContactPoint& chosen) {
  Mask found = false;
  for (int i = 0; i < candidates.count; ++i) {
    if (!any(candidates.has[i])) continue;
    const ContactPoint& point = candidates.points[i];
    chosen = select(
        candidates.has[i] && (!found || point.separation < chosen.separation - 1e-4F * scale),
        point, chosen);
    found = found || candidates.has[i];
  }
  return found;
}

// After the deepest, each choice is the candidate that differs most in position and normal from
// those already taken, with a penalty for a wider gap. `scale` is the smaller shape's radius.
template <int Capacity>
KERNEL_APART void choose_contacts(Candidates<Capacity>& candidates, int wanted, Real scale,
                                  Manifold& manifold) {
  constexpr float kLeastNovelty = 0.02F;
  ContactPoint chosen = {{zero3(), zero3(), 0.0F}, zero3()};
  Mask found = choose_deepest(candidates, scale, chosen);
  const Real deepest = chosen.separation;
  const Real inverse_scale = 1.0F / scale;
  Real novelties[static_cast<unsigned>(Capacity)];
  for (int slot = 0; any(found); ++slot) {
    manifold.points.push(found, chosen);
    manifold.own_normals[slot] = chosen.normal;
    if (slot + 1 == wanted) return;
    const ContactPoint last = chosen;
    Real best = 0.0F;
    for (int i = 0; i < candidates.count; ++i) {
      Mask& has = candidates.has[i];
      if (!any(has)) continue;
      const ContactPoint& point = candidates.points[i];
      Real novelty = sqrt(length_squared(point.b - last.b)) * inverse_scale +
                     sqrt(length_squared(point.normal - last.normal));
      novelties[i] = novelty = slot == 0 ? novelty : min(novelty, novelties[i]);
      has = has && found && novelty >= kLeastNovelty;
      const Real score =
          novelty / (1.0F + 20.0F * max(point.separation - deepest, 0.0F) * inverse_scale);
      const Mask wins = has && score > 1.01F * best;
      if (!any(wins)) continue;
      chosen = select(wins, point, chosen);
      best = select(wins, score, best);
    }
    found = best > 0.0F;
  }
}

// Keeps, of any number of contacts, those that a small motion would close first. They are sorted
// into six bins by their normals. Each bin keeps its deepest contact, the deepest after a tilt in
// each of eight directions, and the deepest after a shift in each of four.
class ContactBins {
 public:
  // `reach` is the size of that motion, and the widest gap that is kept.
  KERNEL_INLINE ContactBins(Real scale, Real reach)
      : scale_(scale), reach_(reach), tilt_(min(reach / scale, 0.2F)) {
    candidates_.count = kBins * kSlots;
    for (Mask& has : candidates_.has) has = false;
  }

  KERNEL_INLINE Real reach() const { return reach_; }
  KERNEL_INLINE Real deepest() const { return deepest_; }
  KERNEL_INLINE Mask has_any() const { return deepest_ < kHuge; }

  KERNEL_APART void offer(Mask lanes, const ContactPoint& point) {
    lanes = lanes && point.separation <= reach_;
    if (!any(lanes)) return;
    deepest_ = select(lanes, min(point.separation, deepest_), deepest_);
    const Vec3 axes = largest_axis(abs(point.normal));
    for (int bin = 0; bin < kBins; ++bin) {
      const Real along = component(point.normal, bin / 2);
      const Mask here =
          lanes && component(axes, bin / 2) > 0.0F && (bin % 2 == 0 ? along > 0.0F : along <= 0.0F);
      if (any(here)) offer_to_bin(bin, here, point);
    }
  }

  KERNEL_INLINE void choose(Manifold& manifold) {
    manifold.has_own_normals = true;
    if (any(has_any())) choose_contacts(candidates_, kMaxReducedPoints, scale_, manifold);
  }

 private:
  static constexpr int kBins = 6;
  static constexpr int kSlots = 13;

  // The tilts are 22.5° off the axes, so that the points along a box's side do not tie.
  KERNEL_INLINE void offer_to_bin(int bin, Mask lanes, const ContactPoint& point) {
    const int first = (bin / 2 + 1) % 3;
    const int second = (bin / 2 + 2) % 3;
    const Real u = component(point.b, first) * tilt_;
    const Real v = component(point.b, second) * tilt_;
    const Real gains[kSlots / 2] = {
        0.9238795F * u + 0.3826834F * v,         0.3826834F * u + 0.9238795F * v,
        0.9238795F * v - 0.3826834F * u,         0.3826834F * v - 0.9238795F * u,
        component(point.normal, first) * reach_, component(point.normal, second) * reach_};
    const Real margin = 1e-5F * scale_;  // m, by which a later contact must win
    for (int slot = 0; slot < kSlots; ++slot) {
      const int index = bin * kSlots + slot;
      const Real gain = slot == kSlots - 1 ? Real(0.0F) : gains[slot / 2];
      const Real score = (slot % 2 == 0 ? gain : -gain) - point.separation;
      Mask& has = candidates_.has[index];
      if (!any(has)) {
        candidates_.points[index] = point;
        scores_[index] = score;
      } else if (const Mask wins = lanes && (!has || score > scores_[index] + margin); any(wins)) {
        candidates_.points[index] = select(wins, point, candidates_.points[index]);
        scores_[index] = select(wins, score, scores_[index]);
      }
      has = has || lanes;
    }
  }

  Real scale_, reach_, tilt_;
  Real deepest_ = kHuge;  // m, the least separation
  Candidates<kBins * kSlots> candidates_;
  Real scores_[kBins * kSlots];
};

}  // namespace KERNEL_NAMESPACE
