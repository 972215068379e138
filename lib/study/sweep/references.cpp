#include "lib/study/sweep/references.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

constexpr std::size_t kMaxSuggested = 20;

// Whether every `key=value` that follows `name` in the other run's label is in this run's label
// too.
bool shares_grid_point(const Run& run, const Run& other, const std::string& name) {
  const std::string padded_label = " " + run.label + " ";
  for (std::size_t start = name.size(); start < other.label.size();) {
    const std::size_t end = std::min(other.label.find(' ', start + 1), other.label.size());
    if (padded_label.find(other.label.substr(start, end - start) + " ") == std::string::npos)
      return false;
    start = end;
  }
  return true;
}

const Run& run_named(const Run& run, const std::string& name, const SourceLocation& place,
                     const Plan& plan) {
  std::vector<const Run*> named;
  Names labels;
  for (const Run& other : plan.runs) {
    if (other.label == name) return other;
    if (other.label.starts_with(name + " ")) named.push_back(&other);
    if (labels.size() < kMaxSuggested) labels.push_back(other.label);
  }
  if (named.empty())
    throw InputError(place, fmt::format("no run has the label `{}`", name), suggest(name, labels));
  if (named.size() > 1)
    std::erase_if(named, [&](const Run* other) { return !shares_grid_point(run, *other, name); });
  if (named.size() == 1) return *named[0];
  throw InputError(
      place,
      fmt::format("several runs are called `{}`, and `{}` has no one of its own among them", name,
                  run.label),
      "give that variant a `set` in place of its `grid`");
}

Names labels_named_by(const Run& run) {
  Names labels;
  for (const Metric& metric : run.metrics()) labels.push_back(metric.reference);
  for (const Limit& limit : run.limits)
    labels.push_back(limit.closeness ? limit.closeness->label : "");
  std::erase(labels, "");
  return labels;
}

}  // namespace

std::shared_ptr<const Run> find_reference(const Run& run, const Plan& plan) {
  const Metric* first = nullptr;
  for (const Metric& metric : run.metrics()) {
    if (metric.kind->name != "deviation") continue;
    if (first == nullptr) first = &metric;
    if (metric.reference != first->reference)
      throw InputError(
          metric.place,
          fmt::format("`{}` and `{}` name different references", first->name, metric.name),
          "a run can have only one");
  }
  if (first == nullptr) return nullptr;
  const Run& other = run_named(run, first->reference, first->place, plan);
  if (other.model().bodies.size() != run.model().bodies.size() ||
      other.clock.frames.hz != run.clock.frames.hz ||
      other.clock.frames.ticks < run.clock.frames.ticks) {
    throw InputError(
        first->place, fmt::format("`{}` cannot be held against `{}`", run.label, other.label),
        "the reference needs the same bodies and `fps`, and at least the same `duration`");
  }
  auto reference = std::make_shared<Run>(other);
  reference->reference = nullptr;
  return reference;
}

Names reference_names(const std::vector<Run>& runs) {
  Names names;
  for (const Run& run : runs) {
    for (const std::string& label : labels_named_by(run)) {
      if (!contains(names, label)) names.push_back(label);
    }
  }
  return names;
}

void offer_as_reference(const Run& run, const Names& names, Plan& candidates) {
  const auto fits = [&](const std::string& name) {
    return run.label == name || run.label.starts_with(name + " ");
  };
  if (candidates.runs.size() < kMaxSuggested || std::ranges::any_of(names, fits))
    candidates.runs.push_back(run);
}

void link_references(std::vector<Run>& runs, const std::vector<Run>& among) {
  const Names names = reference_names(runs);
  if (names.empty()) return;
  Plan candidates;
  for (const Run& run : among) offer_as_reference(run, names, candidates);
  for (Run& run : runs) link_reference(run, names, candidates);
}

void link_reference(Run& run, const Names& names, const Plan& candidates) {
  run.reference = find_reference(run, candidates);
  for (Limit& limit : run.limits) {
    if (!limit.closeness || limit.closeness->label.empty()) continue;
    Run other = run_named(run, limit.closeness->label, limit.closeness->place, candidates);
    other.limits.clear();
    limit.closeness->run = std::make_shared<const Run>(std::move(other));
  }
  const auto is_named = [&](const std::string& name) {
    const bool is_exact = std::ranges::count(candidates.runs, name, &Run::label) > 0;
    return is_exact ? run.label == name : run.label.starts_with(name + " ");
  };
  run.is_reference = std::ranges::any_of(names, is_named);
}

bool is_reference(const std::string& label, const Plan& plan) {
  return !label.empty() && std::ranges::any_of(plan.runs, [&](const Run& run) {
    return contains(labels_named_by(run), label);
  });
}

}  // namespace steel_sweep
