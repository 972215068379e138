// Tables, from made-up results so that every character can be checked.
#include "lib/report/tables/tables.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

Outcome made_up() {
  Outcome outcome = {plan_of(R"(
scene: {bodies: [{sphere: 1}], metrics: {sag_mm: {kind: sag}, top: {kind: height}}}
limits: {sag_mm: {max: 3}}
variants: [{label: coarse}, {label: finé, set: {substeps: 16}}, {label: wild}]
cost: {worlds: [1, 64]}
)"),
                     {}};
  Results& results = outcome.results;
  results.runs.resize(3);
  results.runs[0].figures = {{4.5, 4.5, 4.5}, {0.25, 0.25, 0.25}};
  results.runs[0].broken_limits = {"sag_mm 4.5 > 3"};
  results.runs[1].figures = {{1.25, 1.25, 1.25}, {0.5, 0.5, 0.5}};
  results.runs[2].figures = {{kMissing, kMissing, kMissing}, {kMissing, kMissing, kMissing}};
  results.runs[2].diagnosis = {Status::kDiverged, "it blew up"};
  results.cost = {
      {0, 1, 0.02, 0.001, 9, 0.1, true},        {1, 1, 0.01, 0.001, 9, 0.1, true},
      {2, 1, kMissing, kMissing, 9, 0.1, true}, {0, 64, 0.5, 0.05, 9, 1.5, true},
      {1, 64, 0.4, 0.1, 9, 2.5, false},         {2, 64, kMissing, kMissing, 9, 1.5, true}};
  results.machine = {"Abacus", "beads", 2};
  return outcome;
}

TEST(Tables, ResultsAlignAndGiveUnitsAndVerdicts) {
  const Outcome outcome = made_up();
  EXPECT_EQ(to_terminal({result_tables(outcome.plan, outcome.results)[0]}, {}), R"(test

run     sag_mm  top (m)  verdict
------  ------  -------  ---------------------------
coarse    4.50    0.250  FAIL: sag_mm 4.5 > 3
finé      1.25    0.500  pass
wild      none     none  FAIL (diverged): it blew up

Limits: sag_mm ≤ 3.
1 of 3 runs passed. The gate (all) fails.
)");
}

TEST(Tables, CostGivesRatiosAndCostPerSecondWhereStepsDiffer) {
  const Outcome outcome = made_up();
  const std::string text = to_markdown({cost_table(outcome.plan, outcome.results)});
  EXPECT_TRUE(has(text, "| option | 1 world | 64 worlds | per simulated s | memory | result |"));
  EXPECT_TRUE(has(text, "| coarse | 0.0200 ms | 0.500 ms | 120 ms | 1.50 MB | FAIL, sag_mm 4.5 |"));
  EXPECT_TRUE(has(text,
                  "| finé | 0.0100 ms 0.50× | ! 0.400 ms 0.80× | ! 192 ms 1.60× | 2.50 MB | pass, "
                  "sag_mm 1.25 |"));
  EXPECT_TRUE(has(text, "| wild | blew up | blew up |"));
  EXPECT_TRUE(has(text, "25% at most"));
  EXPECT_TRUE(has(text, "Abacus, 2 threads, beads."));
}

TEST(Tables, ANarrowTerminalWrapsTheLastColumn) {
  const Table table = {
      "", {{"a"}, {"b"}}, {{{"名前"}, {"one two three four five six seven eight nine ten"}}}, {}};
  EXPECT_EQ(to_terminal({table}, {false, 32}),
            "a     b\n----  --------------------------\n名前  one two three four five\n      six "
            "seven eight nine ten\n");
}

TEST(Tables, ColumnsThatDoNotFitGoOnBelow) {
  const Table table = {
      "", {{"a"}, {"b", true}, {"c", true}}, {{{"x"}, {"1234567890"}, {"0987654321"}}}, {}};
  EXPECT_EQ(to_terminal({table}, {false, 20}),
            "a           b\n-  ----------\nx  1234567890\n\na           c\n-  ----------\nx  "
            "0987654321\n");
}

TEST(Tables, UsersTextIsEscaped) {
  const Table table = {"", {{"label"}, {"n", true}}, {{{"=A1,\"|`<b>_x_y\x1b[2J"}, {"-1"}}}, {}};
  EXPECT_EQ(to_csv(table), "label,n\n\"'=A1,\"\"|`<b>_x_y\x1b[2J\",-1\n");
  EXPECT_TRUE(has(to_markdown({table}), R"(| =A1,"\|\`\<b\>\_x_y)"));
  EXPECT_EQ(to_terminal({table}, {}).find('\x1b'), std::string::npos);
}

TEST(Tables, ExactNumbersReadBackInAnyYaml) {
  EXPECT_EQ(format_exact(1e-6), "1.0e-06");
  EXPECT_EQ(format_exact(0.1), "0.1");
}

TEST(Recording, ALargeSweepKeepsItsBestAndSomeFailingRuns) {
  const Outcome outcome = outcome_of(plan_of(R"(
scene: {params: {z: 0}, duration: 0.1, bodies: [{sphere: 1, position: [0, 0, z]}], metrics: {top: {kind: height, reduce: max}}}
grid: {params.z: {from: 1, to: 60, step: 1}}
limits: {top: {min: 20.5}}
)"),
                                     Record::kAuto);
  std::vector<int> heights;
  for (const RunResult& result : outcome.results.runs) {
    if (result.recording) heights.push_back(static_cast<int>(result.recording->poses[2]));
  }
  EXPECT_EQ(heights, (std::vector{1, 3, 6, 8, 11, 13, 16, 18, 53, 54, 55, 56, 57, 58, 59, 60}));
}

}  // namespace
}  // namespace steel_sweep
