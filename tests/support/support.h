// Shared by the tests: scenes and sweeps from text, and short ways to run them.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "lib/study/run/run_plan.h"

namespace steel_sweep {

constexpr double kGravity = 9.81;
constexpr double kStep = 1.0 / 240;

#if defined(STEEL_SWEEP_SANITIZE) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

// A file of the repository.
std::string source_path(const std::string& relative);

std::string contents_of(const std::filesystem::path& path);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string write(const std::string& name, const std::string& contents) const;

 private:
  std::filesystem::path path_;
};

// `yaml` is a sweep or a scene, read as the file test.yaml.
Plan plan_of(const std::string& yaml, const Names& overrides = {});

// Returns the message of the InputError that `yaml` causes, or "no error".
std::string error_of(const std::string& yaml, const Names& overrides = {});

// A line "code body" for each finding of the checks.
std::string findings_of(const std::string& yaml, const Names& overrides = {});

struct Outcome {
  Plan plan;
  Results results;

  double figure(const std::string& metric, std::size_t run = 0) const;
  Status status(std::size_t run = 0) const { return results.runs.at(run).diagnosis.status; }
  const std::string& message(std::size_t run = 0) const {
    return results.runs.at(run).diagnosis.message;
  }
  bool passed(std::size_t run = 0) const { return results.runs.at(run).passed(); }
};

Outcome outcome_of(Plan plan, Record record = Record::kNone, int lanes = 0, int threads = 2);
Outcome run_text(const std::string& yaml, const Names& overrides = {});
Outcome run_file(const std::string& relative, const Names& overrides = {});

// Expects the sweep to have `runs` runs, each of which has limits and meets them.
void expect_all_pass(const std::string& sweep, std::size_t runs);

// One of the run's worlds as it starts, without a monitor.
WorldStart world_of(const Run& run, int world = 0);

// Returns world 0 of the run after `steps` steps.
Frame frame_after(const Run& run, int steps);
Frame frame_after(const std::string& yaml, int steps, const Names& overrides = {});

// Every pose of world 0, and if wanted the figures over all worlds.
std::string bits_of(const RunResult& result, bool with_figures);
void expect_same_bits(const Results& actual, const Results& expected, bool with_figures = true);

testing::AssertionResult has(const std::string& text, const std::string& part);
testing::AssertionResult is_near(const Vector& actual, const Vector& expected, double tolerance);

}  // namespace steel_sweep
