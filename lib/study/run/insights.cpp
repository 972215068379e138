#include "lib/study/run/insights.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

using Group = std::vector<std::size_t>;  // Indices of runs.

// Settings that vary together. `levels` has a number for each run, equal where the values are
// equal.
struct SweptAxis {
  Names names;
  std::vector<std::size_t> levels;
};

std::vector<SweptAxis> swept_axes(const Plan& plan) {
  Names names;
  for (const Run& run : plan.runs) {
    for (const std::string& name : run.assigned) {
      if (!contains(names, name)) names.push_back(name);
    }
  }
  std::vector<SweptAxis> axes;
  for (const std::string& name : names) {
    std::map<Value, std::size_t> seen;
    std::vector<std::size_t> levels;
    for (const Run& run : plan.runs) {
      const Value* value = run.settings.find(name);
      levels.push_back(
          seen.emplace(value != nullptr ? *value : Value(), seen.size()).first->second);
    }
    if (seen.size() < 2) continue;
    const auto partner = std::ranges::find(axes, levels, &SweptAxis::levels);
    (partner != axes.end() ? *partner : axes.emplace_back(SweptAxis{{}, levels}))
        .names.push_back(name);
  }
  return axes;
}

// Returns the sets of runs, of one scene and with the same metrics, that differ along this axis
// alone.
std::vector<Group> groups_along(const SweptAxis& axis, const std::vector<SweptAxis>& all,
                                const Plan& plan) {
  std::map<std::pair<std::string, std::vector<std::size_t>>, Group> found;
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    std::vector<std::size_t> others;
    for (const SweptAxis& other : all) {
      if (&other != &axis) others.push_back(other.levels[run]);
    }
    const CompiledScene& scene = *plan.runs[run].compiled;
    found[{scene.fingerprint + scene.metrics_fingerprint, others}].push_back(run);
  }
  std::vector<Group> groups;
  for (const auto& entry : found) {
    const Group& group = entry.second;
    if (std::ranges::any_of(
            group, [&](std::size_t run) { return axis.levels[run] != axis.levels[group[0]]; }))
      groups.push_back(group);
  }
  return groups;
}

class InsightFinder {
 public:
  InsightFinder(const Plan& plan, const Results& results) : plan_(&plan), results_(&results) {
    const Run& first = plan.runs[0];
    const auto limited =
        std::ranges::find_if(plan.runs, [](const Run& run) { return !run.limits.empty(); });
    metric_ = limited != plan.runs.end() ? limited->limits[0].metric : first.metrics()[0].name;
    if (limited != plan.runs.end()) {
      const Limit& limit = limited->limits[0];
      scale_ = std::abs(limit.max.value_or(limit.min.value_or(0)));
    }
  }

  Names find() const {
    const std::vector<SweptAxis> axes = swept_axes(*plan_);
    Names idle;
    Names lines;
    std::multimap<double, std::string, std::greater<>> effects;
    for (const SweptAxis& axis : axes) {
      const std::vector<Group> groups = groups_along(axis, axes, *plan_);
      if (groups.empty()) continue;
      const std::string name = "`" + join(axis.names, ", ") + "`";
      if (std::ranges::all_of(groups, [&](const Group& group) { return is_uniform(group); })) {
        if (std::ranges::any_of(groups,
                                [&](const Group& group) { return !figures_in(group).empty(); }))
          idle.push_back(name);
        continue;
      }
      if (const double effect = typical_range(groups); effect > 0) effects.emplace(effect, name);
      if (axis.names == Names{"iterations"}) add_plateau(groups, lines);
    }
    Names parts;
    for (const auto& [effect, name] : effects)
      parts.push_back(fmt::format("{} ({})", name, format_rounded(effect, 3)));
    if (parts.size() > 1)
      lines.insert(lines.begin(), fmt::format("What moved {} most, by its typical range: {}.",
                                              metric_, join(parts, ", ")));
    if (!idle.empty()) lines.insert(lines.begin(), join(idle, " and ") + " changed no figure.");
    return lines;
  }

 private:
  bool is_uniform(const Group& group) const {
    const RunResult& first = results_->runs[group[0]];
    const auto same = [](const MetricStats& a, const MetricStats& b) {
      return (std::isnan(a.mean) && std::isnan(b.mean)) ||
             (a.mean == b.mean && a.min == b.min && a.max == b.max);
    };
    return std::ranges::all_of(group, [&](std::size_t run) {
      const RunResult& result = results_->runs[run];
      return result.diagnosis.status == first.diagnosis.status &&
             std::ranges::equal(result.figures, first.figures, same);
    });
  }

  // Returns the run's mean of `metric_`, or NaN if the run is not `ok`.
  double figure_of(std::size_t run) const {
    const MetricStats* figure = find_figure(plan_->runs[run], results_->runs[run], metric_);
    return figure != nullptr && results_->runs[run].diagnosis.status == Status::kOk ? figure->mean
                                                                                    : kMissing;
  }

  std::vector<double> figures_in(const Group& group) const {
    std::vector<double> figures;
    for (const std::size_t run : group) {
      if (!std::isnan(figure_of(run))) figures.push_back(figure_of(run));
    }
    return figures;
  }

  double typical_range(const std::vector<Group>& groups) const {
    std::vector<double> ranges;
    for (const Group& group : groups) {
      const std::vector<double> figures = figures_in(group);
      if (figures.size() > 1)
        ranges.push_back(std::ranges::max(figures) - std::ranges::min(figures));
    }
    std::ranges::sort(ranges);
    return ranges.empty() ? 0 : ranges[ranges.size() / 2];
  }

  // Reports the least iteration count from which the metric stays near its last value. "Near" is a
  // tenth of that value or, since some metrics tend to zero, a tenth of the limit (without one, a
  // fiftieth of the group's range). A group whose last two runs are not near has no plateau.
  void add_plateau(const std::vector<Group>& groups, Names& lines) const {
    const auto count_in = [&](std::size_t run) {
      return plan_->runs[run].settings.number("iterations");
    };
    double enough = 0;
    double still_paying = 0;
    for (Group group : groups) {
      std::erase_if(group, [&](std::size_t run) {
        return plan_->runs[run].settings.find("iterations") == nullptr;
      });
      std::ranges::sort(group, {}, count_in);
      const std::vector<double> figures = figures_in(group);
      if (group.size() < 3 || std::isnan(figure_of(group.back()))) continue;
      const double near = std::max(
          std::abs(figures.back()) / 10,
          scale_ > 0 ? scale_ / 10 : (std::ranges::max(figures) - std::ranges::min(figures)) / 50);
      std::size_t first = group.size() - 1;
      while (first > 0 && std::abs(figure_of(group[first - 1]) - figures.back()) <= near) --first;
      double& most = first + 1 == group.size() ? still_paying : enough;
      most = std::max(most, count_in(group[first]));
    }
    if (still_paying > 0) {
      lines.push_back(fmt::format("More iterations still change {} at {}.", metric_, still_paying));
    } else if (enough > 0) {
      lines.push_back(fmt::format("Beyond {} iterations, {} hardly changes.", enough, metric_));
    }
  }

  const Plan* plan_;
  const Results* results_;
  std::string metric_;  // The first metric that has a limit, or else the first metric.
  double scale_ = 0;    // The size of that metric's limit.
};

}  // namespace

Names find_insights(const Plan& plan, const Results& results) {
  if (plan.runs.size() < std::max<std::size_t>(coverage_of(results).planned, 2) ||
      plan.runs[0].metrics().empty())
    return {};
  return InsightFinder(plan, results).find();
}

}  // namespace steel_sweep
