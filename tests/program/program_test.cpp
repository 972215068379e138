// Runs the real program, as a shell script or CI job does.
#include <csignal>
#include <cstring>
#include <thread>

#include "tests/support/program.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

std::vector<float> decode_floats(const std::string& text) {
  const std::string alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  unsigned held = 0;
  for (const char letter : text.substr(0, text.find('='))) {
    bits = bits << 6U | alphabet.find(letter);
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held & 0xFFU);
  }
  std::vector<float> values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(float));
  return values;
}

TEST_F(Program, TheShowcaseExitsZeroAndWritesItsFolder) {
  const Exit exit = run({source_path("sweeps/stack.yaml"), "--no-cost"});
  EXPECT_EQ(exit.code, 0) << exit.err;
  EXPECT_TRUE(has(exit.out, "of 12 runs passed"));
  EXPECT_EQ((exit.out + exit.err).find('\x1b'), std::string::npos);
  for (const char* name : {"results.json", "results.csv", "table.md", "replay.json"}) {
    EXPECT_FALSE(file(std::string("results/stack/") + name).empty()) << name;
  }
}

TEST_F(Program, WithoutAGpuCudaExitsThreeAndAutoTakesTheCpu) {
  const auto without_gpu = [&](Names words) {
    words.insert(words.begin(), {"CUDA_VISIBLE_DEVICES=-1", STEEL_SWEEP_PROGRAM, ball()});
    return finish(start(words, "stdout", "/usr/bin/env"));
  };
  const Exit refused = without_gpu({"--device=cuda"});
  EXPECT_EQ(refused.code, 3);
  EXPECT_TRUE(has(refused.err, "looking for a GPU and its driver: "));
  EXPECT_TRUE(has(refused.err, "--device cpu"));
  EXPECT_FALSE(exists("results"));
  const Exit many = without_gpu({"--threads=1", "--set=worlds=1024", "--set=duration=0.1"});
  EXPECT_EQ(many.code, 0);
  EXPECT_TRUE(has(many.err, " s on " + make_cpu_engine()->device()));
  EXPECT_EQ(without_gpu({"--team=8"}).code, 2);
  EXPECT_EQ(without_gpu({"--device=cuda", "--team=3"}).code, 2);
}

TEST_F(Program, CheckExitsByWhatItFinds) {
  const std::string arm = source_path("scenes/saturated-drive.yaml");
  const Exit sound = run({"check", arm, "--format=json"});
  EXPECT_EQ(sound.code, 0);
  const Json json = Json::parse(sound.out);
  EXPECT_EQ(json.at("dofs"), 1);
  EXPECT_NEAR(json.at("drives").at(0).at("omega_n_dt"), std::sqrt(3000 / 0.407625) / 240, 1e-5);
  const Exit stiff = run({"check", arm, "--set=joints.arm.stiffness=1,1e6"});
  EXPECT_EQ(stiff.code, 1);
  EXPECT_TRUE(has(stiff.out, "unstable-joint"));
  const Exit bad = run({"check", arm, "--set=joints.arm.axis=[0,0,0]"});
  EXPECT_EQ(bad.code, 2);
  EXPECT_TRUE(has(bad.err, "`arm`"));
}

TEST_F(Program, ResultsJsonKeepsItsContract) {
  write("s.yaml", "scene: " + ball() +
                      "\ngrid: {relaxation: [1, 1e30]}\nset: {row_watermark: true}\n"
                      "limits: {bounce_mm: {min: 300}}\ncost: {worlds: [1, 4], rounds: 2}\n");
  const Exit exit = run({"run", "s.yaml", "--format", "json", "--out", "o"});
  EXPECT_EQ(exit.code, 1);
  EXPECT_EQ(exit.out, file("o/results.json"));
  const Json json = Json::parse(exit.out);
  EXPECT_EQ(json.at("format"), 1);
  EXPECT_EQ(json.at("inputs").at(1).at("sha256").get<std::string>().size(), 64U);
  const Json& good = json.at("runs").at(0);
  EXPECT_EQ(good.at("label"), "relaxation=1");
  EXPECT_EQ(good.at("status"), "ok");
  EXPECT_EQ(good.at("passed"), true);
  EXPECT_EQ(good.at("settings").at("solver"), "steel");
  EXPECT_EQ(good.at("metrics_min"), good.at("metrics"));
  EXPECT_EQ(good.at("watermarks").at("free_body_raw_high_water"), 3);
  const Json& bad = json.at("runs").at(1);
  EXPECT_EQ(bad.at("status"), "diverged");
  EXPECT_TRUE(bad.at("metrics_max").at("bounce_mm").is_null());
  const Json& cost = json.at("cost").at(2);
  EXPECT_EQ(cost.at("worlds"), 4);
  EXPECT_EQ(cost.at("substeps"), 8);
  EXPECT_DOUBLE_EQ(cost.at("ms_per_frame").get<double>(), 8 * cost.at("ms_per_step").get<double>());
  for (const char* key : {"label", "spread", "solver_mem_mb", "rows_ok"})
    EXPECT_TRUE(cost.contains(key)) << key;
}

TEST_F(Program, ResolvedSettingsRerunToTheSameResult) {
  const std::string scene = source_path("tests/data/jumble.yaml");
  const Json first =
      Json::parse(
          run({scene, "--format=json", "--set", "dt=1/333", "--set", "params.tilt=1/7", "--set",
               "bodies.ball.velocity=[i, 0, -tilt]", "--set", "bodies.brick.mu=0.1 + k", "--set",
               "gravity=[0,0,-5]", "--set", "bodies.post.collide=no"})
              .out)
          .at("runs")
          .at(0);
  write("again.yaml", Json{{"scene", scene}, {"set", first.at("settings")}}.dump());
  const Json second = Json::parse(run({"again.yaml", "--format=json"}).out).at("runs").at(0);
  for (const char* key : {"id", "settings", "metrics"})
    EXPECT_EQ(second.at(key), first.at(key)) << key;
}

TEST_F(Program, TheReplayIsInSteelsFormat) {
  write("s.yaml", R"(
duration: 0.1
ground: true
bodies:
  - {type: static, box: [1, 2, 3], position: [9, 0, 0]}
  - {position: [0, 1, 2], rpy: [0, 0, pi], shapes: [{sphere: 0.5, position: [0.25, 0, 0]}]}
metrics: {sag_mm: {kind: sag}}
)");
  ASSERT_EQ(run({"s.yaml", "--set", "cfm=0,1"}).code, 0);
  const std::string text = file("results/s/replay.json");
  EXPECT_EQ(text.find('\n'), std::string::npos);
  const Json json = Json::parse(text);
  EXPECT_TRUE(json.at("newton_version").is_null());
  EXPECT_EQ(json.at("fps"), 30);
  ASSERT_EQ(json.at("variants").size(), 2U);
  const Json& variant = json.at("variants").at(1);
  EXPECT_EQ(variant.at("bodies"), 1);
  EXPECT_EQ(variant.at("frames"), 4);
  EXPECT_EQ(variant.at("shapes"),
            Json::parse(R"([{"b": -1, "t": 1, "s": [0, 0, 0], "x": [0, 0, 0, 0, 0, 0, 1]},
    {"b": -1, "t": 7, "s": [1, 2, 3], "x": [9, 0, 0, 0, 0, 0, 1]}, {"b": 0, "t": 3, "s": [0.5, 0, 0], "x": [0.25, 0, 0, 0, 0, 0, 1]}])"));
  // The pose is the body frame's, not the centre of mass's.
  const std::vector<float> poses = decode_floats(variant.at("poses"));
  ASSERT_EQ(poses.size(), 4U * 7);
  const std::vector<double> expected = {0, 1, 2 - kGravity * kStep * kStep * 24 * 25 / 2, 0, 0,
                                        1, 0};
  for (std::size_t i = 0; i < 7; ++i)
    EXPECT_NEAR(static_cast<double>(poses[21 + i]), expected[i], 1e-5);
  EXPECT_NEAR(variant.at("metric").at(3).at("sag_mm").get<double>(), 1e3 * (2 - expected[2]), 1e-2);
}

TEST_F(Program, RecordNoneRemovesOnlyOurOwnOldReplay) {
  run({ball(), "--out", "."});
  EXPECT_TRUE(exists("replay.json"));
  run({ball(), "--out", ".", "--record", "none"});
  EXPECT_FALSE(exists("replay.json"));
  write("replay.json", "{}");
  run({ball(), "--out", ".", "--record", "none"});
  EXPECT_EQ(file("replay.json"), "{}");
}

TEST_F(Program, StandardOutputHoldsOnlyTheChosenFormat) {
  const std::string csv = run({"--set", "cfm=0,1", ball(), "--format", "csv"}).out;
  EXPECT_EQ(csv, file("results/ball/results.csv"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 3);
  const std::string markdown = run({ball(), "--format", "md"}).out;
  EXPECT_EQ(markdown, file("results/ball/table.md"));
}

TEST_F(Program, ADryRunListsTheRunsAndWritesNothing) {
  const Exit exit = run({ball(), "--dry-run", "--set", "iterations=1,2,4"});
  EXPECT_EQ(exit.code, 0);
  EXPECT_TRUE(has(exit.out, "3 runs, 1440 world-steps"));
  EXPECT_FALSE(exists("results"));
}

TEST_F(Program, BadUsageExitsTwo) {
  const std::vector<std::pair<Names, std::string>> cases = {
      {{}, "no sweep file"},
      {{"missing.yaml"}, "cannot read"},
      {{ball(), ball()}, "too many"},
      {{ball(), "--thread", "2"}, "did you mean `--threads`?"},
      {{ball(), "--threads", "-1"}, "whole number"},
      {{ball(), "--threads", ""}, "--threads"},
      {{ball(), "--format", "jsn"}, "did you mean `json`?"},
      {{ball(), "--out", "--no-cost"}, "--out"},
      {{"--out=", ball()}, "no value"},
      {{ball(), "--set"}, "--set"},
      {{ball(), "--no-cost", "false"}, "too many"},
      {{ball(), "--set", "iteratons=1"}, "did you mean `iterations`?"},
      {{"options", "pbd"}, "no solver `pbd`"},
      {{"view", ball()}, "not valid JSON"}};
  for (const auto& [words, cause] : cases) {
    const Exit exit = run(words);
    EXPECT_EQ(exit.code, 2) << join(words, " ");
    EXPECT_TRUE(has(exit.err, cause));
    EXPECT_EQ(exit.out, "");
  }
  EXPECT_FALSE(exists("results"));
}

TEST_F(Program, FailingToWriteExitsThree) {
  write("taken", "");
  const Exit exit = run({ball(), "--out", "taken/o"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_TRUE(has(exit.err, "taken/o"));
  EXPECT_EQ(finish(start({ball()}, "/dev/full")).code, 3);
}

TEST_F(Program, AnInterruptExits130) {
  const pid_t child = start({ball(), "--set", "duration=1e6", "--record", "none"});
  // The folder appears once the program is ready for signals.
  for (int wait = 0; wait < 6000 && !exists("results/ball"); ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  kill(child, SIGINT);
  EXPECT_EQ(finish(child).code, 130);
}

TEST_F(Program, HelpAndVersionExitZero) {
  EXPECT_TRUE(has(run({"--help"}).out, "--dry-run"));
  const Exit version = run({"--version"});
  EXPECT_EQ(version.code, 0);
  EXPECT_TRUE(has(version.out, "steel-sweep 0."));
}

TEST_F(Program, TheReferencePageIsWhatOptionsPrints) {
  const std::string page = contents_of(source_path("docs/options.md"));
  std::string tables = run({"options", "--format", "md"}).out;
  for (const Solver& solver : solvers())
    tables += "\n" + run({"options", solver.name, "--format", "md"}).out;
  EXPECT_TRUE(page.ends_with(tables)) << "run scripts/write-options-page";
  EXPECT_TRUE(has(tables, "| iterations | 12 |"));
}

}  // namespace
}  // namespace steel_sweep
