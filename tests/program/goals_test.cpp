// `tune` with a goal, a range or a budget, and limits that are `within` a distance of another run.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class Goals : public Program {
 protected:
  Json result_of(const std::string& command, const std::string& sweep, const Names& flags = {}) {
    write("s.yaml", sweep);
    Names words = {command, "s.yaml", "--format=json", "--no-cost", "--out=out"};
    if (command == "tune") words.emplace_back("--no-confirm");
    words.insert(words.end(), flags.begin(), flags.end());
    last = run(words);
    return last.code <= 1 ? Json::parse(last.out) : Json::object();
  }

  // ω = 10, so ζ = kd/20.
  static std::string cart(const std::string& rest) {
    return R"(
scene:
  gravity: [0, 0, 0]
  bodies: [{name: cart, sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x, ke: 100, target: 0.1}}]
  metrics: {error: {kind: tracking_error, reduce: rms}, over: {kind: overshoot, unit: '%'}}
set: {dt: 0.001, duration: 2}
)" + rest;
  }

  // In n steps of semi-implicit Euler it drops g·t²/2·(1 + 1/n).
  static std::string ball_drop(const std::string& rest) {
    return R"(
scene:
  bodies: [{name: ball, sphere: 0.1, position: [0, 0, 10]}]
  metrics: {drop: {kind: expression, body: ball, value: z0 - z}}
set: {duration: 0.5}
)" + rest;
  }

  Exit last;
};

// The integral of a step response's squared error is least at ζ = 1/2. The step adds dt·ke = 0.1.
TEST_F(Goals, ARangeIsSearchedForTheLeastFigureWithinItsBudgetAndRepeats) {
  const std::string sweep = cart(
      "minimize: error\nbudget: 64\nsearch: {joints.cart.kd: {min: 0.1, max: 100, scale: log}}");
  const Json tuning = result_of("tune", sweep);
  ASSERT_EQ(last.code, 0) << last.err;
  EXPECT_NEAR(tuning["winner"]["settings"]["joints.cart.kd"], 9.9, 0.3);
  EXPECT_LE(tuning["candidates"], 64);
  EXPECT_EQ(result_of("tune", sweep, {"--threads=1"})["winner"], tuning["winner"]);
  EXPECT_EQ(run({"out/tuned.yaml", "--no-cost"}).code, 0);
}

// An overshoot of 5% needs ζ = 0.690.
TEST_F(Goals, TheBestMustStillMeetTheLimits) {
  const Json tuning = result_of("tune", cart("minimize: error\nlimits: {over: {max: 5}}\nsearch: "
                                             "{joints.cart.kd: {min: 1, max: 40}}"));
  EXPECT_NEAR(tuning["winner"]["settings"]["joints.cart.kd"], 13.7, 0.15);
  EXPECT_EQ(
      result_of("tune",
                cart("maximize: over\nsearch: {joints.cart.kd: [8, 2, 4]}"))["winner"]["label"],
      "joints.cart.kd=2");
  result_of("tune", cart("maximize: ovr\nsearch: {joints.cart.kd: [8, 2]}"));
  EXPECT_TRUE(has(last.err, "no metric `ovr`"));
}

// 2% over the true 1.22625 is met from 50 steps, which is 3.33 substeps at 30 frames a second.
TEST_F(Goals, ABudgetSamplesAGridTooLargeToList) {
  const Json tuning = result_of("tune", ball_drop(R"(
limits: {drop: {max: 1.251}}
budget: 120
search: {substeps: {min: 1, max: 64, scale: log}, relaxation: {from: 1, to: 1.5, count: 5000}, cfm: {from: 0, to: 0.001, count: 5000}}
)"),
                                {"--set=fps=30"});
  ASSERT_EQ(last.code, 0) << last.err;
  EXPECT_EQ(tuning["winner"]["settings"]["substeps"], 4);
  EXPECT_LE(tuning["candidates"], 120);
}

TEST_F(Goals, TheConvergedFigureIsTheClosedForms) {
  const std::string limit = "limits: {drop: {within: 1%, of: converged}}\n";
  const Json runs = result_of("run", ball_drop(limit + "grid: {dt: [0.01, 0.002]}"))["runs"];
  EXPECT_FALSE(runs[0]["passed"]);
  EXPECT_TRUE(runs[1]["passed"]);
  EXPECT_NEAR(runs[1]["limits"]["drop"]["max"], 1.01 * 1.22625, 0.002);
  EXPECT_EQ(
      result_of("tune",
                ball_drop(limit + "search: {dt: [0.02, 0.01, 0.004, 0.001]}"))["winner"]["label"],
      "dt=0.004");
}

TEST_F(Goals, AFigureThatNeverSettlesPassesNothing) {
  const Json runs = result_of(
      "run",
      ball_drop("limits: {drop: {within: 1e-7, of: converged}}\ngrid: {dt: [0.001]}"))["runs"];
  EXPECT_EQ(last.code, 1);
  EXPECT_TRUE(has(runs.dump(), "does not settle"));
}

// Every step down to 0.5 ms damps this undamped spring to rest, and so they agree.
TEST_F(Goals, CoarseStepsThatAgreeAreNotConvergence) {
  result_of("run", R"(
scene:
  bodies: [{name: a, sphere: 0.1, mass: 1, joint: {type: prismatic, axis: x, ke: 90000, target: 0.1}}]
  metrics: {x: {kind: joint_position}}
set: {dt: 0.002, duration: 0.4}
limits: {x: {within: 1%, of: converged}}
)");
  EXPECT_EQ(last.code, 1);
  EXPECT_TRUE(has(last.out, "does not settle"));
}

// At 20 ms a drop is 4% too long, which is well within the range that the draws give.
TEST_F(Goals, EachDrawnWorldIsHeldToItsOwnReference) {
  const std::string sweep = ball_drop(
      "randomize: {gravity: {scale: [0.8, 1.2]}}\nlimits: {drop: {within: 1%, of: "
      "converged}}\n");
  for (const char* flag : {"--set=worlds=8", "--world=5"}) {
    const Json runs = result_of("run", sweep + "grid: {dt: [0.02, 0.002]}", {flag})["runs"];
    EXPECT_FALSE(runs[0]["passed"]) << flag << last.err;
    EXPECT_TRUE(runs[1]["passed"]) << flag;
  }
  EXPECT_EQ(result_of("tune", sweep + "search: {dt: [0.02, 0.002]}")["winner"]["label"],
            "dt=0.002");
  EXPECT_EQ(run({"out/tuned.yaml", "--no-cost"}).code, 0);
  EXPECT_EQ(run({"out/tuned.yaml", "--no-cost", "--set=dt=0.02"}).code, 1);
}

TEST_F(Goals, WithinNeedsOneFigure) {
  result_of("run",
            "scene: " + source_path("scenes/arm.yaml") +
                "\nmetrics: {e: {kind: joint_speed}}\nlimits: {e: {within: 1, of: converged}}");
  EXPECT_TRUE(has(last.err, "across: max")) << last.err;
}

TEST_F(Goals, AVariantMayBeTheReferenceAndOpensNoGate) {
  const std::string start =
      "gate: any\nvariants: [{label: fine, set: {dt: 0.0005}}, {label: coarse, set: {dt: 0.01}}]\n";
  result_of("run", ball_drop(start + "limits: {drop: {within: 0.03, of: fine}}"));
  EXPECT_EQ(last.code, 0) << last.err;
  result_of("run", ball_drop(start + "limits: {drop: {within: 0.02, of: fine}}"));
  EXPECT_EQ(last.code, 1);
  result_of("run", ball_drop(start + "limits: {drop: {within: 0.02, of: fin}}"));
  EXPECT_TRUE(has(last.err, "no run has the label `fin`"));
}

TEST_F(Goals, AWinnerThatPassesOnlyByItsErrorIsSaidToDoSo) {
  EXPECT_FALSE(result_of(
      "tune", ball_drop("search: {dt: [0.1, 0.001]}\nmaximize: drop"))["winner"]["holds_refined"]);
  const std::string search = "search: {dt: [0.02, 0.001]}\n";
  EXPECT_FALSE(result_of(
      "tune", ball_drop(search + "limits: {drop: {min: 1.25}}"))["winner"]["holds_refined"]);
  const std::string report = file("out/tune.md");
  EXPECT_LT(report.find("has not converged"), report.find("Winner:"));
  EXPECT_TRUE(result_of(
      "tune", ball_drop(search + "limits: {drop: {min: 1.2}}"))["winner"]["holds_refined"]);
}

}  // namespace
}  // namespace steel_sweep
