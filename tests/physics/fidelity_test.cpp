// The solver against figures recorded from the real Steel. scripts/record-fidelity renews them.
#include <nlohmann/json.hpp>

#include "lib/study/run/verdict.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

struct Comparison {
  std::string name;
  MetricStats theirs, ours;

  bool is_within(double share, double least) const {
    return std::abs(ours.mean - theirs.mean) <= std::max(share * std::abs(theirs.mean), least);
  }
};

class FidelitySweep {
 public:
  explicit FidelitySweep(const std::string& order)
      : outcome_(run_file("sweeps/fidelity.yaml", {"solver=steel", "contact_order=" + order})) {}

  // Returns the figures whose metric's name starts with `kind`.
  std::vector<Comparison> figures(const std::string& kind) const {
    const auto reference =
        nlohmann::json::parse(contents_of(source_path("tests/data/newton-reference.json")))["runs"];
    EXPECT_EQ(reference.size(), outcome_.plan.runs.size());
    std::vector<Comparison> found;
    for (std::size_t index = 0; index < outcome_.plan.runs.size(); ++index) {
      const Run& run = outcome_.plan.runs[index];
      EXPECT_EQ(outcome_.status(index), Status::kOk) << run.label;
      const nlohmann::json& recorded = reference.at(run.label);
      for (const auto& [metric, theirs] : recorded.items()) {
        const bool has_fallen = metric == "settled_sag" && recorded.at("stands")[0] < 1;
        if (!metric.starts_with(kind) || has_fallen) continue;
        found.push_back({run.label + " " + metric,
                         {theirs[0], theirs[1], theirs[2]},
                         *find_figure(run, outcome_.results.runs[index], metric)});
      }
    }
    EXPECT_GE(found.size(), 8U) << kind;
    return found;
  }

  void expect_exact_figures_rows_and_verdicts() const {
    for (const Comparison& figure : figures("exact"))
      EXPECT_TRUE(figure.is_within(0.01, 0.001)) << figure.name << " " << figure.ours.mean;
    for (const Comparison& figure : figures("rows"))
      EXPECT_TRUE(figure.is_within(0.15, 0)) << figure.name << " " << figure.ours.mean;
    EXPECT_GE(share_of("stands",
                       [](const Comparison& verdict) {
                         return (verdict.ours.mean >= 0.5) == (verdict.theirs.mean >= 0.5);
                       }),
              0.95);
  }

  double share_of(const std::string& kind, bool (*holds)(const Comparison&)) const {
    const std::vector<Comparison> all = figures(kind);
    return static_cast<double>(std::ranges::count_if(all, holds)) / static_cast<double>(all.size());
  }

 private:
  Outcome outcome_;
};

// docs/fidelity.md explains the two misses.
TEST(Fidelity, ByPairFollowsNewtonOnACpu) {
  const FidelitySweep sweep("by_pair");
  sweep.expect_exact_figures_rows_and_verdicts();
  const Names known_misses = {"slope-point settled_slip", "slope-3 settled_slip"};
  for (const Comparison& figure : sweep.figures("settled"))
    EXPECT_TRUE(figure.is_within(0.15, 0.01) || contains(known_misses, figure.name)) << figure.name;
}

// The default order imitates a GPU's, so it misses the CPU's sag and slip more often.
TEST(Fidelity, TheDefaultOrderStaysNearNewtonOnACpu) {
  const FidelitySweep sweep("interleaved");
  sweep.expect_exact_figures_rows_and_verdicts();
  EXPECT_GE(sweep.share_of("settled",
                           [](const Comparison& figure) { return figure.is_within(0.15, 0.01); }),
            0.75);
}

TEST(Fidelity, TasksGetTheRealSteelsVerdicts) {
  const auto reference =
      nlohmann::json::parse(contents_of(source_path("tests/data/newton-verdicts.json")))["runs"];
  for (const char* order : {"contact_order=by_pair", "contact_order=interleaved"}) {
    const Outcome outcome = run_file("sweeps/fidelity-tasks.yaml", {"solver=steel", order});
    ASSERT_EQ(outcome.plan.runs.size(), reference.size());
    double same = 0;
    for (std::size_t run = 0; run < reference.size(); ++run)
      same +=
          reference.at(outcome.plan.runs[run].label).at("passed") == outcome.passed(run) ? 1 : 0;
    EXPECT_GE(same / static_cast<double>(reference.size()), 0.95) << order;
  }
}

// The real Steel drifts by 4 mm. It throws the box up, and does not turn it.
TEST(Fidelity, ASkidSteerTurnsInPlaceAndABoxMeetsASeamSquarely) {
  expect_all_pass("tests/data/advice/skid-steer.yaml", 2);
  const Plan seam = make_plan(source_path("tests/data/advice/seam.yaml"), {});
  const BodyState box = frame_after(seam.runs.at(1), 46).states.at(0);
  EXPECT_GT(box.angular_velocity.y, 5);
  EXPECT_NEAR(box.angular_velocity.z, 0, 0.1);
}

}  // namespace
}  // namespace steel_sweep
