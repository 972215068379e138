// Finished results outlive whatever uses their folder next, and say how to get them again.
#include <csignal>
#include <thread>

#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class KeptResults : public Program {
 protected:
  void write_sweep(const std::string& name, const std::string& rest = "") {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    write(name, "scene: " + ball() + "\ngrid: {iterations: [4, 8, 12]}\n" + rest);
  }

  // Whether the folder, or one inside it, has a file of this name and text.
  bool keeps(const std::string& folder, const std::string& name, const std::string& text) {
    return std::ranges::any_of(std::filesystem::recursive_directory_iterator(path(folder)),
                               [&](const std::filesystem::directory_entry& entry) {
                                 return entry.path().filename() == name &&
                                        contents_of(entry) == text;
                               });
  }
};

TEST_F(KeptResults, OutliveRerunsThatAreInterruptedOrKilled) {
  write_sweep("s.yaml");
  ASSERT_EQ(run({"s.yaml", "--out=o"}).code, 0);
  std::map<std::string, std::string> finished;
  for (const char* name : {"results.json", "replay.json", "journal.jsonl"})
    finished[name] = file(std::string("o/") + name);
  int seed = 0;
  for (const int signal : {SIGKILL, SIGINT, SIGINT, SIGKILL}) {
    const std::string own = "seed=" + std::to_string(++seed);
    const pid_t child =
        start({"s.yaml", "--out=o", "--set=duration=1e6", "--record=none", "--set", own});
    for (int wait = 0; wait < 60'000 && !has(file("o/journal.jsonl"), own); ++wait)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    kill(child, signal);
    EXPECT_NE(finish(child).code, 0);
    for (const auto& [name, text] : finished)
      EXPECT_TRUE(file("o/previous/" + name) == text) << name;
  }
}

TEST_F(KeptResults, OutliveOtherSweepsShardsAndSelections) {
  write_sweep("sweeps/s.yaml");
  write_sweep("other/s.yaml", "set: {cfm: 0}");
  Names finished;
  for (const Names& words : {Names{"sweeps/s.yaml"},
                             {"other/s.yaml"},
                             {"other/s.yaml", "--only=iterations=8", "--out=results/s"},
                             {"sweeps/s.yaml", "--shard=0/2", "--out=results/s"},
                             {"sweeps/s.yaml", "--shard=1/2", "--out=results/s"}}) {
    const Exit exit = run(words);
    ASSERT_EQ(exit.code, 0) << exit.err;
    EXPECT_EQ(static_cast<bool>(has(exit.err, "they are kept in")), !finished.empty());
    finished.push_back(file("results/s/results.json"));
    for (const std::string& text : finished) EXPECT_TRUE(keeps("results/s", "results.json", text));
  }
  EXPECT_TRUE(Json::parse(finished.back()).at("passed").is_null()) << "a shard cannot know";
}

TEST_F(KeptResults, ATuningThatFindsNothingKeepsTheLastAnswer) {
  const auto tune_within = [&](const std::string& limit) {
    write("s.yaml", R"(scene: {bodies: [{sphere: 1}], metrics: {fall_mm: {kind: sag}}}
search: {iterations: [4, 8]}
limits: {fall_mm: )" + limit +
                        "}");
    return run({"tune", "--no-confirm", "s.yaml", "--no-cost"}).code;
  };
  ASSERT_EQ(tune_within("{min: 1}"), 0);
  const std::string answer = file("results/s/tuned.yaml");
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(tune_within("{min: 1e6}"), 1);
    EXPECT_TRUE(keeps("results/s", "tuned.yaml", answer));
  }
}

TEST_F(KeptResults, AKeptAnswerStillFindsItsScene) {
  write("ball.yaml", contents_of(ball()));
  write("s.yaml", "scene: ball.yaml\nsearch: {iterations: [4]}\nlimits: {bounce_mm: {min: 1}}");
  for (int time = 0; time < 2; ++time)
    ASSERT_EQ(run({"tune", "--no-confirm", "s.yaml", "--no-cost"}).code, 0);
  EXPECT_EQ(run({"results/s/previous/tuned.yaml"}).code, 0) << file("stderr");
  const std::string tables = file("results/s/tune.json");
  write("other.yaml", file("s.yaml"));
  for (int time = 0; time < 3; ++time)
    run({"tune", "--no-confirm", "other.yaml", "--no-cost", "--out=results/s"});
  EXPECT_TRUE(keeps("results/s", "tune.json", tables));
}

// Floating, the arm falls g·t²/2 = 4.9 m.
TEST_F(KeptResults, TheTunedSweepRerunsTheSameRobot) {
  write("s.yaml", "scene: {import: " + source_path("scenes/robot/arm.urdf") + R"(, duration: 1}
metrics: {fall_m: {kind: sag, unit: m}}
limits: {fall_m: {min: 4}}
search: {substeps: [8]})");
  EXPECT_EQ(run({"s.yaml"}).code, 1);
  const Exit floating = run({"s.yaml", "--floating", "--format=json"});
  EXPECT_EQ(Json::parse(floating.out).at("import_flags"), Json::array({"--floating"}));
  ASSERT_EQ(run({"tune", "--no-confirm", "s.yaml", "--floating", "--no-cost"}).code, 0)
      << file("stdout");
  EXPECT_EQ(run({"results/s/tuned.yaml"}).code, 0) << file("stdout");
}

// The mocks stand for a Slurm that puts each job on the cluster `far`, where it runs out of memory.
TEST_F(KeptResults, SlurmIsAskedOnTheJobsClusterAndItsMessagesAreShown) {
  std::filesystem::create_directory(path("bin"));
  for (const auto& [name, text] : {std::pair{"sbatch", R"(for word; do
  case $word in --output=*) echo "Detected 1 oom-kill event" >>"${word#--output=}";; esac
done
echo "17;far")"},
                                   {"squeue", R"(echo "$*" >>asked; echo "CLUSTER: far")"},
                                   {"scancel", R"(echo "$*" >>asked)"}}) {
    std::filesystem::permissions(
        write(std::string("bin/") + name, std::string("#!/bin/sh\n") + text),
        std::filesystem::perms::owner_all);
  }
  write_sweep("s.yaml");
  const Exit exit = finish(start({"PATH=" + path("bin"), STEEL_SWEEP_PROGRAM, "s.yaml",
                                  "--cluster=slurm", "--tasks=2", "--sbatch=--clusters=near,far"},
                                 "stdout", "/usr/bin/env"));
  EXPECT_EQ(exit.code, 3);
  EXPECT_TRUE(has(exit.err, "Slurm says: Detected 1 oom-kill event"));
  std::istringstream asked(file("asked"));
  int questions = 0;
  for (std::string line; std::getline(asked, line); ++questions)
    EXPECT_TRUE(has(line, "--clusters=far"));
  EXPECT_GE(questions, 3);
}

}  // namespace
}  // namespace steel_sweep
