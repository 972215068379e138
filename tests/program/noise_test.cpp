// `compare`'s tolerances, noise and --worse-only, on figures that are set by hand.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class Noise : public Program {
 protected:
  // Writes results whose metric `m` has this mean, and lies within `reach` of it.
  void write_results(const std::string& name, const std::string& kind, const std::string& keys,
                     double mean, double reach) {
    write("s.yaml", "scene: {bodies: [{name: b, sphere: 0.1}], metrics: {m: {body: b, kind: " +
                        kind + "}}}\n" + keys);
    Json json = Json::parse(run({"s.yaml", "--set=duration=0.1", "--format=json"}).out);
    Json& own = json.at("runs").at(0);
    own["metrics"]["m"] = mean;
    own["metrics_min"]["m"] = mean - reach;
    own["metrics_max"]["m"] = mean + reach;
    write(name, json.dump());
  }

  // The old figure is 10, with a range of 2 · `reach`.
  bool passes(const std::string& kind, const std::string& keys, double mean, double reach,
              const Names& flags = {}) {
    write_results("old.json", kind, keys, 10, reach);
    write_results("new.json", kind, keys, mean, reach);
    const Exit exit = run(concatenate({"compare", "old.json", "new.json"}, flags));
    EXPECT_LT(exit.code, 2) << exit.err;
    return exit.code == 0;
  }
};

// With a range of 2 over 16 worlds, the mean may move by 2 · 2 / √16 = 1.
TEST_F(Noise, AFigureMayMoveWithinTheSpreadOfItsStarts) {
  const std::string jittered = "set: {worlds: 16, jitter_xy: 0.001}";
  EXPECT_TRUE(passes("sag", jittered, 10.95, 1));
  EXPECT_FALSE(passes("sag", jittered, 11.05, 1));
  EXPECT_FALSE(passes("sag", jittered, 10.5, 1, {"--no-noise"}));
  EXPECT_FALSE(passes("sag", jittered + "\nrandomize: {bodies.b.mass: {scale: [1, 2]}}", 10.5, 1));
}

TEST_F(Noise, WorseOnlyKnowsWhichWayIsBetter) {
  const Names flag = {"--worse-only"};
  EXPECT_FALSE(passes("sag", "", 5, 0));
  EXPECT_TRUE(passes("sag", "", 5, 0, flag));
  EXPECT_FALSE(passes("sag", "", 11, 0, flag));
  EXPECT_FALSE(passes("sag", "", -11, 0, flag));
  EXPECT_FALSE(passes("height", "", 5, 0, flag));
  EXPECT_TRUE(passes("height", "limits: {m: {min: -9}}", 11, 0, flag));
  EXPECT_FALSE(passes("height", "limits: {m: {min: -9}}", 9, 0, flag));
}

TEST_F(Noise, TheOldSweepsTolerancesApplyUnlessAFlagIsGiven) {
  const std::string tolerances = "tolerances: {m: {abs: 1, rel: 10%}}";
  EXPECT_TRUE(passes("sag", tolerances, 11.9, 0));
  EXPECT_FALSE(passes("sag", tolerances, 12.1, 0));
  EXPECT_FALSE(passes("sag", tolerances, 11.9, 0, {"--rel-tol=1%"}));
  write_results("old.json", "sag", "", 10, 0);
  write_results("new.json", "sag", tolerances, 11, 0);
  EXPECT_EQ(run({"compare", "old.json", "new.json"}).code, 1);
  EXPECT_TRUE(has(error_of("{scene: {bodies: [{sphere: 1}]}, tolerances: {sag: {abs: 1}}}"),
                  "no metric `sag`"));
}

}  // namespace
}  // namespace steel_sweep
