// No results are lost to kills, shards, huge sweeps, full disks, others' files or resource caps.
#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "lib/report/results_folder.h"
#include "lib/study/checkpoint/sweep_runner.h"
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class LongSweep : public Program {
 protected:
  // Writes a sweep in which some runs pass, some break the limit, and some blow up.
  void write_sweep(int counts, const std::string& rest = "limits: {sag_mm: {max: 0.1}}") {
    write("s.yaml", "scene: " + source_path("scenes/stack.yaml") +
                        "\nset: {params.count: 3, duration: 2.1, substeps: 2}\ngate: any\n"
                        "grid: {iterations: {from: 1, to: " +
                        std::to_string(counts) + ", step: 1}, relaxation: [1, 1.5, 1e30]}\n" +
                        rest);
  }

  Json results(const std::string& folder) { return Json::parse(file(folder + "/results.json")); }

  void expect_same_results(const std::string& folder, const std::string& expected) {
    EXPECT_TRUE(results(folder).at("runs") == results(expected).at("runs"));
    EXPECT_EQ(results(folder).at("complete"), true);
    EXPECT_TRUE(file(folder + "/results.csv") == file(expected + "/results.csv"));
    const auto poses = [&](const std::string& of) {
      std::string all;
      for (const Json& variant :
           Json::parse(file(of + "/replay.json"))["variants"].get<std::vector<Json>>())
        all += variant.at("poses").get<std::string>();
      return all;
    };
    EXPECT_TRUE(poses(folder) == poses(expected));
  }

  long lines_in(const std::string& name) { return std::ranges::count(file(name), '\n'); }

  static void wait_until(const std::function<bool()>& is_ready) {
    for (int wait = 0; wait < 120'000 && !is_ready(); ++wait)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  // Runs the program under the shell's `ulimit` with these flags.
  Exit run_limited(const std::string& flags, Names words) {
    words.insert(words.begin(),
                 {"-c", "ulimit " + flags + R"(; exec "$@")", "sh", STEEL_SWEEP_PROGRAM});
    return finish(start(words, "stdout", "/bin/sh"));
  }
};

// Each kill waits for the journal to grow, so the machine's speed does not matter. The last kills
// land while the results are being written.
TEST_F(LongSweep, ResumingAfterFiftyKillsMatchesAnUninterruptedSweep) {
  write_sweep(80);
  const Stopwatch whole;
  ASSERT_EQ(run({"s.yaml", "--out=whole"}).code, 0);
  const double patience = std::max(0.3, whole.seconds() / 4);  // s, for lines that may never come
  std::mt19937 generator(11);
  int killed = 0;
  for (int attempt = 0; attempt < 50; ++attempt) {
    const long before = lines_in("o/journal.jsonl");
    const pid_t child = start({"s.yaml", "--out=o", "--resume"});
    const auto wanted = static_cast<long>(generator() % 7);
    const Stopwatch waited;
    wait_until([&] {
      const long lines = lines_in("o/journal.jsonl");
      return attempt == 0 ? lines > 1 : lines >= before + wanted || waited.seconds() > patience;
    });
    std::this_thread::sleep_for(std::chrono::microseconds(generator() % 3000));
    kill(child, SIGKILL);
    killed += finish(child).code == -1 ? 1 : 0;
  }
  EXPECT_GT(killed, 25);
  const Exit last = run({"s.yaml", "--out=o", "--resume"});
  EXPECT_EQ(last.code, 0) << last.err;
  EXPECT_TRUE(has(last.out, "came from the journal"));
  expect_same_results("o", "whole");
}

TEST_F(LongSweep, ResumeSkipsTornLinesAndRerunsOnlyWhatChanged) {
  write_sweep(4);
  run({"s.yaml", "--out=whole"});
  std::string journal = file("whole/journal.jsonl");
  journal.resize(journal.rfind("\"figures\""));
  journal[journal.find("\"figures\":[[") + 12] ^= 1;
  std::filesystem::create_directory(path("o"));
  write("o/journal.jsonl", journal);
  EXPECT_TRUE(has(run({"s.yaml", "--out=o", "--resume"}).out, "10 runs came from"));
  expect_same_results("o", "whole");

  write_sweep(5, "# A comment.\nlimits: {sag_mm: {max: -9}}");
  const Exit stricter = run({"s.yaml", "--out=o", "--resume"});
  EXPECT_TRUE(has(stricter.out, "12 runs came from"));
  EXPECT_EQ(stricter.code, 1);
  write_sweep(5, "metrics: {sag_mm: {kind: sag}}");
  EXPECT_FALSE(has(run({"s.yaml", "--out=o", "--resume"}).out, "came from"));
  EXPECT_FALSE(
      has(run({"s.yaml", "--out=o", "--resume", "--set=material.mu=0.5"}).out, "came from"));
  EXPECT_FALSE(has(run({"s.yaml", "--out=o"}).out, "came from"));
}

TEST_F(LongSweep, ATerminatedSweepWritesWhatItHasAndNeverPasses) {
  write("s.yaml", "scene: " + ball() + "\ngrid: {duration: [0.1, 1e6]}\ngate: any");
  const pid_t child = start({"s.yaml", "--out=o", "--threads=2"});
  wait_until([&] { return lines_in("o/journal.jsonl") >= 2; });
  const Exit second = run({ball(), "--out=o"});
  EXPECT_EQ(second.code, 3);
  EXPECT_TRUE(has(second.err, "another steel-sweep is using"));
  kill(child, SIGTERM);
  EXPECT_EQ(finish(child).code, 130);
  const Json partial = results("o");
  EXPECT_EQ(partial.at("runs").size(), 1U);
  EXPECT_EQ(partial.at("complete"), false);
  EXPECT_EQ(partial.at("passed"), false);
  EXPECT_TRUE(has(file("o/junit.xml"), "failures=\"1\""));
  EXPECT_TRUE(has(run({"merge", "o", "--out=m"}).err, "did not finish"));
  EXPECT_EQ(run({"compare", "o", "o"}).code, 1);
}

TEST_F(LongSweep, ThreeMergedShardsMatchAnUnshardedSweep) {
  write_sweep(20, "limits: {sag_mm: {max: 1}}");
  run({"s.yaml", "--out=whole"});
  for (const std::string shard : {"0", "1", "2"})
    EXPECT_EQ(run({"s.yaml", "--shard=" + shard + "/3", "--out=" + shard}).code, 0);
  EXPECT_EQ(results("1").at("runs").size(), 20U);
  EXPECT_EQ(run({"merge", "2", "0", "1", "--out=m"}).code, 0);
  expect_same_results("m", "whole");

  run({"s.yaml", "--shard=2/4", "--out=of-four"});
  run({"s.yaml", "--shard=2/3", "--set=cfm=0", "--out=other"});
  const auto expect_refusal = [&](Names words, const std::string& cause) {
    words.insert(words.begin(), {"merge", "--out=m"});
    const Exit exit = run(words);
    EXPECT_EQ(exit.code, 2);
    EXPECT_TRUE(has(exit.err, cause));
  };
  expect_refusal({"0", "2"}, "missing: 1/3");
  expect_refusal({"0", "1", "2", "1"}, "overlaps");
  expect_refusal({"0", "1", "of-four"}, "one of 4 shards");
  expect_refusal({"0", "1", "other"}, "other --set flags");
  expect_refusal({"0", "1", "nowhere"}, "no journal.jsonl");
  write_sweep(21);
  expect_refusal({"0", "1", "2"}, "have changed");
  expect_same_results("m", "whole");
}

TEST_F(LongSweep, AnEmptyShardMergesAndTheMergeJudgesTheGate) {
  write("s.yaml", "scene: " + ball() + "\ngate: any\nlimits: {bounce_mm: {max: -1}}");
  EXPECT_EQ(run({"s.yaml", "--shard=0/2"}).code, 0);
  EXPECT_EQ(run({"s.yaml", "--shard=1/2"}).code, 0);
  EXPECT_EQ(run({"merge", "results/s-0-of-2", "results/s-1-of-2"}).code, 1);
  EXPECT_EQ(results("results/s").at("runs").size(), 1U);
  EXPECT_EQ(run({"s.yaml", "--shard=2/2"}).code, 2);
}

TEST_F(LongSweep, AStreamedSweepWritesTheSameRuns) {
  write_sweep(50,
              "metrics: {off: {kind: deviation, reference: b iterations=50 relaxation=1}}\n"
              "variants: [{label: a, set: {material.mu: 0.5}}, {label: b}]");
  run({"s.yaml", "--out=whole"});
  const Catalog catalog;
  RunStream run_stream(read_sweep(path("s.yaml")), {}, catalog, 16);
  ASSERT_FALSE(run_stream.is_whole());
  SweepRunner session(run_stream, path("o"), {},
                      [](OutputFolder& folder, const Plan& outline, bool records) {
                        return make_result_files(folder, outline, records);
                      });
  session.run({*make_cpu_engine(), 2});
  session.write();
  EXPECT_LT(session.plan().runs.size(), 110U);
  EXPECT_TRUE(results("o").at("runs") == results("whole").at("runs"));
  EXPECT_TRUE(file("o/results.csv") == file("whole/results.csv"));
  EXPECT_TRUE(has(file("o/table.md"), "of 300 runs passed"));
}

TEST_F(LongSweep, AFailedWriteLeavesTheOldResultsWhole) {
  write_sweep(2);
  run({"s.yaml", "--out=o"});
  const auto everything = [&] {
    return file("o/results.json") + file("o/results.csv") + file("o/table.md") +
           file("o/replay.json");
  };
  const std::string before = everything();
  write_sweep(3);
  const Exit exit = run_limited("-f 40", {"s.yaml", "--out=o"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_TRUE(has(exit.err, "cannot write"));
  EXPECT_TRUE(everything() == before);
  for (const auto& entry : std::filesystem::directory_iterator(path("o")))
    EXPECT_NE(entry.path().extension(), ".part");
  EXPECT_EQ(run_limited("-f 40", {"s.yaml", "--out=new"}).code, 3);
  EXPECT_TRUE(has(run({"s.yaml", "--out=new", "--resume"}).out, "9 runs came from"));
}

TEST_F(LongSweep, FilesOfOthersAreNeverOverwritten) {
  for (const std::string name : {"results.json", "table.md", "journal.jsonl", "replay.json"}) {
    const std::string folder = "in-" + name;
    const std::string mine = fmt::format("{}/{}", folder, name);
    std::filesystem::create_directory(path(folder));
    write(mine, "mine");
    const Exit exit = run({ball(), "--out=" + folder});
    EXPECT_EQ(exit.code, 3);
    EXPECT_TRUE(has(exit.err, "did not write it"));
    EXPECT_EQ(file(mine), "mine");
  }
  run({ball(), "--out=o"});
  std::filesystem::remove(path("o/.steel-sweep.files"));  // As in a copy without hidden files.
  EXPECT_EQ(run({ball(), "--out=o"}).code, 0);
  write("o/table.md", file("o/table.md") + "My notes.");
  EXPECT_TRUE(has(run({ball(), "--out=o"}).err, "has been changed"));
}

TEST_F(LongSweep, OversizedInputsAreRefusedByNameOfTheFlag) {
  std::ofstream(path("vast.yaml")).seekp(std::streamoff{1} << 32U).put(' ');
  write("deep.yaml", std::string(100'000, '['));
  std::string bomb = "a0: &a0 " + std::string(1'000'000, 'x');
  for (int level = 1; level < 9; ++level)
    bomb += "\na" + std::to_string(level) + ": &a" + std::to_string(level) + " [" +
            join(Names(9, "*a" + std::to_string(level - 1)), ", ") + "]";
  write("bomb.yaml", bomb);
  write("timed.yaml", "scene: " + source_path("scenes/pile.yaml") + "\ncost: {worlds: [1000000]}");
  const std::string stack = source_path("scenes/stack.yaml");
  const std::vector<std::pair<Names, std::string>> cases = {
      {{"vast.yaml"}, "--max-file-mb"},
      {{"deep.yaml"}, "--max-depth"},
      {{"bomb.yaml"}, "--max-file-mb"},
      {{stack, "--set=params.count=1e9"}, "--max-bodies"},
      {{stack, "--set=cfm={from: 0, to: 1, count: 1e12}"}, "--max-runs"},
      {{stack, "--set=worlds=1e8"}, "--max-worlds"},
      {{stack, "--set=duration=1e7"}, "--max-steps"},
      {{stack, "--set=duration=1e6", "--record=all", "--max-memory-mb=2000"}, "--max-memory-mb"},
      {{"timed.yaml", "--max-memory-mb=2000"}, "--max-memory-mb"}};
  for (const auto& [words, flag] : cases) {
    // A sanitizer reserves terabytes of addresses.
    const Exit exit = run_limited(kIsSanitized ? "-t 60" : "-v 2000000", words);
    EXPECT_EQ(exit.code, 2) << flag;
    EXPECT_TRUE(has(exit.err, flag));
  }
  EXPECT_EQ(run({stack, "--max-bodies=7", "--dry-run"}).code, 2);
  const Exit raised = run({stack, "--set=worlds=2e6", "--max-worlds=2e6", "--dry-run"});
  EXPECT_TRUE(has(raised.out, "of memory and"));
}

TEST_F(LongSweep, ProfileAddsUpTheStages) {
  const Exit exit =
      run({source_path("scenes/stack.yaml"), "--set=worlds=2", "--lanes=4", "--profile"});
  for (const char* part :
       {"narrow phase", "Lane occupancy: 50%, over 1920 world-steps", "rows solved"})
    EXPECT_TRUE(has(exit.out, part));
}

}  // namespace
}  // namespace steel_sweep
