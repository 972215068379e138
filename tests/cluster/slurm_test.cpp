// On a real Slurm. Run it under scripts/with-slurm.
#include <csignal>
#include <thread>

#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class Slurm : public Program {
 protected:
  // Refuses any cluster but the test one, so that no job reaches a real cluster.
  void SetUp() override {
    const char* file = std::getenv("SLURM_CONF");
    ASSERT_TRUE(has(file != nullptr ? contents_of(file) : "", "ClusterName=steel-sweep-test"));
    write(kSweep,
          "scene: " + source_path("scenes/stack.yaml") +
              "\nset: {worlds: 256, jitter_xy: 0.001}\ngrid: {iterations: {from: 4, to: 12, step: "
              "1}}\n"
              "variants: [{label: '$(touch pwned); `touch pwned`'}]\nlimits: {sag_mm: {max: 3}}");
  }

  // Runs a Slurm command with output files of its own, since the test reads the program's.
  std::string slurm(Names words) {
    words.insert(words.begin(), {"-c", R"(exec "$@" >slurm.out)", "sh"});
    int status = 0;
    waitpid(start(words, "/dev/null", "/bin/sh", "slurm.err"), &status, 0);
    return std::string(trim(file("slurm.out")));
  }

  // The id of a running task, once one has finished a run.
  std::string running_task(const std::string& folder) {
    for (int wait = 0; wait < 2000; ++wait) {
      const std::string tasks = slurm({"squeue", "--noheader", "--states=R", "--format=%i"});
      std::string task = tasks.substr(0, tasks.find('\n'));
      if (has(file(folder + "/shards/" + task.substr(task.find('_') + 1) + "/journal.jsonl"),
              "\"key\""))
        return task;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return "none";
  }

  static constexpr const char* kSweep = "it's a $(touch pwned) 100%j.yaml";
};

TEST_F(Slurm, ACancelledTaskIsSubmittedAgainAndNoTextReachesAShell) {
  const std::string folder = "out \"$(touch pwned)\" %a";
  const Exit whole = run({kSweep, "--out=whole", "--format=csv"});
  const pid_t child = start({kSweep, "--cluster=slurm", "--tasks=3", "--out", folder,
                             "--format=csv", "--threads=1", "--sbatch=--comment=a b"});
  const std::string task = running_task(folder);
  EXPECT_EQ(slurm({"squeue", "--noheader", "--format=%k", "--jobs=" + task}), "a b");
  slurm({"scancel", task});
  const Exit exit = finish(child);
  EXPECT_EQ(exit.code, 1) << exit.err;
  EXPECT_TRUE(has(exit.err, "submitted tasks " + task.substr(task.find('_') + 1) + " of 3"));
  EXPECT_TRUE(exit.out == whole.out);
  EXPECT_TRUE(Json::parse(file(folder + "/results.json")).at("runs") ==
              Json::parse(file("whole/results.json")).at("runs"));
  EXPECT_FALSE(exists("pwned"));
}

TEST_F(Slurm, AnInterruptCancelsTheJobs) {
  const pid_t child = start({kSweep, "--cluster=slurm", "--tasks=3", "--out=o", "--threads=1"});
  ASSERT_NE(running_task("o"), "none");
  kill(child, SIGINT);
  EXPECT_EQ(finish(child).code, 130);
  EXPECT_EQ(slurm({"squeue", "--noheader", "--states=PD,R"}), "");
}

TEST_F(Slurm, OmittingResumeKeepsFinishedShards) {
  ASSERT_EQ(run({kSweep, "--shard=0/3", "--out=o/shards/0"}).code, 1) << file("stderr");
  const Exit exit = run({kSweep, "--cluster=slurm", "--tasks=3", "--out=o"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_TRUE(has(exit.err, "add --resume"));
  EXPECT_TRUE(has(run({kSweep, "--cluster=slurm", "--tasks=3", "--out=o", "--resume"}).err,
                  "submitted tasks 1,2 of 3"));
}

TEST_F(Slurm, AnSbatchErrorIsShownToTheUser) {
  const Exit exit = run({kSweep, "--cluster=slurm", "--sbatch=--partition=nowhere"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_TRUE(has(exit.err, "Invalid partition"));
}

}  // namespace
}  // namespace steel_sweep
