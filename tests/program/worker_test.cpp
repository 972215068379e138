// External engines, with tests/fake_worker in the place of Python.
#include <csignal>
#include <sstream>
#include <thread>

#include "lib/io/files/stored_json.h"
#include "lib/remote/read_options.h"
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

TEST(EngineOptions, AHugeDefaultIsNeverCastToAnInteger) {
  const auto default_value = [](const char* type, double value) {
    const Stored option = {{"name", "a"}, {"type", type}, {"default", value}};
    return read_engine_options(Stored::array({option})).at(0).default_value;
  };
  EXPECT_EQ(default_value("unknown", 1e102), Value(1e102));
  EXPECT_EQ(default_value("integer", 1e6), Value(1'000'000LL));
  EXPECT_THROW(default_value("integer", 1e102), Stored::exception);
  EXPECT_THROW(default_value("integer", 0.5), Stored::exception);
}

constexpr const char* kFalling = R"(
scene:
  duration: 0.5
  bodies: [{name: ball, sphere: 0.1}]
  metrics: {fall: {kind: sag, unit: m}}
set: {solver: mujoco}
)";

class Workers : public Program {
 protected:
  void SetUp() override {
    setenv("FAKE_WORKER_LOG", path("processes").c_str(), 1);
    setenv("STEEL_SWEEP_ENGINES", path("engines").c_str(), 1);
    unsetenv("STEEL_SWEEP_PYTHON");
  }

  static Names faked(Names words) {
    words.insert(words.end(), {"--python", STEEL_SWEEP_FAKE_WORKER});
    return words;
  }

  Names sweep(const std::string& more, Names flags = {}) {
    flags.insert(flags.end(), {write("fall.yaml", kFalling + more), "--threads=1", "--out=out"});
    return faked(flags);
  }

  Json results() { return Json::parse(file("out/results.json")); }

  std::vector<int> processes() {
    std::istringstream log(file("processes"));
    return {std::istream_iterator<int>(log), {}};
  }

  // A zombie counts as ended, since it only waits to be reaped by the process that inherited it.
  void expect_no_process_left() {
    ASSERT_FALSE(processes().empty());
    for (const int id : processes()) {
      const auto is_gone = [&] {
        const std::string status = contents_of("/proc/" + std::to_string(id) + "/stat");
        return status.empty() || has(status, ") Z ");
      };
      for (int tries = 0; tries < 1000 && !is_gone(); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      EXPECT_TRUE(is_gone()) << id;
    }
  }

  void wait_until_hung() {
    for (int tries = 0; tries < 6000 && processes().size() < 2; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
};

TEST_F(Workers, OneWorkerProcessServesEveryRun) {
  ASSERT_EQ(run(sweep("grid: {substeps: [4, 8, 16]}", {"--set=worlds=3"})).code, 0);
  const Json all = results();
  for (const Json& one : all["runs"]) {
    EXPECT_NEAR(one["metrics"]["fall"], kGravity / 8, 1e-9);
    EXPECT_EQ(one["engine"]["versions"]["mujoco"], "0.0.fake");
  }
  EXPECT_EQ(processes().size(), 1U);
  EXPECT_TRUE(Json::parse(file("out/replay.json"))["newton_version"].is_null());
  expect_no_process_left();
}

TEST_F(Workers, AWorkerFaultFailsOnlyOneRun) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"refuse", "NotImplementedError: needs CUDA"},
      {"crash", "killed by signal 9"},
      {"exit", "exited with code 7; it last printed: its last words"},
      {"hang", "gave no answer for 3 s"},
      {"junk", "Segmentation fault` in place of an answer"},
      {"echo", "in place of an answer"},
      {"raise", "out of spoons"},
      {"short", "wrong size"}};
  Names order;
  for (const auto& fault : faults) order.insert(order.end(), {fault.first, "none"});
  const Exit exit =
      run(sweep("grid: {fault: [" + join(order, ", ") + "]}", {"--engine-timeout=3"}));
  EXPECT_EQ(exit.code, 1);
  EXPECT_FALSE(has(exit.out, "\x1b"));
  const Json runs = results()["runs"];
  for (std::size_t index = 0; index < faults.size(); ++index) {
    const Json& faulty = runs[2 * index];
    EXPECT_EQ(faulty["status"], "error");
    EXPECT_TRUE(has(faulty["message"], faults[index].second));
    EXPECT_TRUE(faulty["metrics"]["fall"].is_null());
    EXPECT_EQ(runs[2 * index + 1]["passed"], true) << "after " << faults[index].first;
  }
  expect_no_process_left();
}

TEST_F(Workers, BlowUpsOverflowAndWarningsAreReported) {
  const Exit exit = run(sweep("grid: {fault: [nan, full, warn]}"));
  const Json runs = results()["runs"];
  EXPECT_EQ(runs[0]["status"], "diverged");
  EXPECT_EQ(runs[1]["status"], "overflow");
  EXPECT_TRUE(has(runs[1]["message"], "raise `njmax`"));
  EXPECT_EQ(runs[2]["warnings"], Json{"mind the gap"});
  EXPECT_TRUE(has(exit.err, "`mujoco` warns: mind the gap"));
}

TEST_F(Workers, CostIsTheWorkersOwnTimeAndACrashCostsOneCell) {
  const Exit exit = run(sweep("grid: {fault: [none, late]}\ncost: {worlds: [1, 4], rounds: 3}"));
  EXPECT_TRUE(has(exit.out, "No time for fault=late: the worker was killed"));
  const Json cost = results()["cost"];
  for (const std::size_t sound : {0U, 1U, 2U}) {
    EXPECT_EQ(cost[sound]["ms_per_step"], 250.0);
    EXPECT_EQ(cost[sound]["solver_mem_mb"], 3.0);
  }
  EXPECT_TRUE(cost[3]["ms_per_step"].is_null());
}

TEST_F(Workers, CtrlCEndsAHungWorkerAndItsChildren) {
  const pid_t program = start(sweep("grid: {fault: [hang]}"));
  wait_until_hung();
  kill(program, SIGINT);
  EXPECT_EQ(finish(program).code, 130);
  expect_no_process_left();
}

TEST_F(Workers, AHungWorkerDiesWithTheProgram) {
  const pid_t program = start(sweep("grid: {fault: [hang]}"));
  wait_until_hung();
  kill(program, SIGKILL);
  finish(program);
  // Nobody is left to end the worker's own child.
  kill(processes().at(1), SIGKILL);
  expect_no_process_left();
}

TEST_F(Workers, AMissingEngineExitsThreeWithTheCommand) {
  const std::vector<std::pair<Names, std::string>> cases = {
      {{ball(), "--set=solver=newton.steel"}, "not installed"},
      {{"options", "mujoco"}, "not installed"},
      {{ball(), "--set=solver=mujoco", "--python=/no/such/python"}, "No such file"},
      {{ball(), "--set=solver=mujoco", "--python=false"}, "exited with code 1"},
      {faked({ball(), "--set=solver=newton.vbd"}), "AttributeError: no SolverVBD"}};
  for (const auto& [words, cause] : cases) {
    const Exit exit = run(words);
    EXPECT_EQ(exit.code, 3);
    EXPECT_TRUE(has(exit.err, cause));
    EXPECT_TRUE(has(exit.err, "`steel-sweep engines install`"));
  }
  EXPECT_FALSE(exists("results"));
}

TEST_F(Workers, TheEnginesCommandListsWhatIsInstalled) {
  EXPECT_TRUE(has(run({"engines"}).out, "steel-sweep engines install"));
  const Json solvers = Json::parse(run(faked({"engines", "--format=json"})).out)["solvers"];
  EXPECT_EQ(solvers["newton.steel"]["versions"]["newton"], "0.0.fake");
  EXPECT_EQ(solvers["newton.vbd"]["available"], false);
}

TEST_F(Workers, InstallingRefusesAFolderThatHoldsOtherFiles) {
  std::filesystem::create_directory(path("engines"));
  write("engines/thesis.tex", "mine");
  const Exit exit = run({"engines", "install", "--python=true"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_TRUE(has(exit.err, "holds other files"));
}

TEST_F(Workers, OptionsComeFromTheInstalledEngine) {
  EXPECT_TRUE(has(run(faked({"options", "newton.xpbd"})).out, "only_here"));
  const std::vector<std::pair<std::string, std::string>> refused = {
      {"only_here=3", "an option of newton.xpbd;"},
      {"relaxation=1.2", "an option of steel;"},
      {"rho=2", "did you mean `padmm.rho`?"},
      {"broad_phase=tree", "one of nxn, sap"},
      {"solver=cg", "`engine.solver`"}};
  for (const auto& [setting, cause] : refused) {
    const Exit exit = run(sweep("", {"--set", setting}));
    EXPECT_EQ(exit.code, 2);
    EXPECT_TRUE(has(exit.err, cause));
  }
}

TEST_F(Workers, WhatASolverLacksIsReportedOrRefused) {
  const Exit noted = run(sweep("", {"--set=material.restitution=0.5", "--set=linear_damping=1"}));
  EXPECT_TRUE(has(noted.err, "`restitution` has no effect under the `mujoco` solver"));
  EXPECT_TRUE(has(noted.err, "`linear_damping` has no effect"));
  EXPECT_EQ(results()["notes"].size(), 2U);
  const Exit cloth = run({source_path("scenes/cloth.yaml")});
  EXPECT_EQ(cloth.code, 2);
  EXPECT_TRUE(has(cloth.err, "has cloth, which the `steel` solver cannot simulate"));
  EXPECT_TRUE(has(cloth.err, "newton.style3d"));
  EXPECT_TRUE(has(run(sweep("", {"--set=solver=newton.style3d"})).err, "has moving bodies"));
}

TEST_F(Workers, ExportPutsEachOptionWhereNewtonTakesIt) {
  run(sweep("", {"--set=solver=newton.kamino", "--set=padmm.rho=2", "--set=sparse=true",
                 "--set=engine.solver=cg", "--set=collision.deterministic=run_to_run"}));
  const std::string script = run(faked({"export", "out"})).out;
  EXPECT_TRUE(
      has(script, R"("arguments":{"solver":"cg"},"config":{"padmm.rho":2.0,"sparse":true})"));
  EXPECT_TRUE(
      has(script, R"("pipeline":{"deterministic":{"member":"wp.DeterministicMode.RUN_TO_RUN"}})"));
}

TEST_F(Workers, ExportNeedsNeitherPythonNorTheSceneFile) {
  write("odd.yaml", R"(bodies: [{name: "a\"b\\\nimport os", sphere: 0.1}])");
  run({"odd.yaml", "--set=iterations=3,5", "--set=contact_order=by_pair", "--out=out"});
  const std::string id = results()["runs"][1]["id"];
  std::filesystem::remove(path("odd.yaml"));
  const Exit exit = run({"export", "out", "--run", id});
  EXPECT_TRUE(has(exit.out, R"("arguments":{"iterations":5})"));
  EXPECT_TRUE(has(exit.out, R"("label":"a\"b\\\nimport os")"));
  EXPECT_TRUE(has(exit.err, "does not have contact_order=by_pair"));
  EXPECT_TRUE(has(run({"export", "out"}).err, id));
  EXPECT_EQ(run({"export", "out", "--run=nothing"}).code, 2);
}

}  // namespace
}  // namespace steel_sweep
