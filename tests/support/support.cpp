#include "tests/support/support.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "lib/io/files/digest.h"
#include "lib/study/run/verdict.h"

#include "lib/report/tables/tables.h"
#include "lib/study/check/check.h"

namespace steel_sweep {

std::string source_path(const std::string& relative) { return STEEL_SWEEP_ROOT "/" + relative; }

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "steel-sweep-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, const std::string& contents) const {
  create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return (path_ / name).string();
}

Plan plan_of(const std::string& yaml, const Names& overrides) {
  return make_plan(TemporaryFolder().write("test.yaml", yaml), overrides);
}

std::string error_of(const std::string& yaml, const Names& overrides) {
  try {
    plan_of(yaml, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

double Outcome::figure(const std::string& metric, std::size_t run) const {
  const MetricStats* found = find_figure(plan.runs.at(run), results.runs.at(run), metric);
  if (found == nullptr) throw std::out_of_range("no metric " + metric);
  return found->mean;
}

Outcome outcome_of(Plan plan, Record record, int lanes, int threads) {
  const std::unique_ptr<Engine> engine = make_cpu_engine(lanes);
  Results results = run_plan(plan, {*engine, threads}, record);
  return {std::move(plan), std::move(results)};
}

Outcome run_text(const std::string& yaml, const Names& overrides) {
  return outcome_of(plan_of(yaml, overrides));
}

Outcome run_file(const std::string& relative, const Names& overrides) {
  return outcome_of(make_plan(source_path(relative), overrides));
}

std::string findings_of(const std::string& yaml, const Names& overrides) {
  std::string lines;
  for (const Finding& finding : check_plan(plan_of(yaml, overrides)).findings)
    lines += finding.code + " " + finding.where + "\n";
  return lines;
}

void expect_all_pass(const std::string& sweep, std::size_t runs) {
  Plan plan = make_plan(source_path(sweep), {});
  plan.cost.reset();
  const Outcome outcome = outcome_of(std::move(plan));
  ASSERT_EQ(outcome.plan.runs.size(), runs);
  for (std::size_t run = 0; run < runs; ++run) {
    EXPECT_FALSE(outcome.plan.runs[run].limits.empty());
    EXPECT_TRUE(outcome.passed(run))
        << to_terminal(result_tables(outcome.plan, outcome.results), {});
  }
}

WorldStart world_of(const Run& run, int world) {
  return {std::make_shared<const WorldConfig>(config_of(run)), start_of(run, world)};
}

Frame frame_after(const Run& run, int steps) {
  const std::vector<WorldStart> worlds = {world_of(run)};
  const std::unique_ptr<Batch> batch = make_cpu_engine()->make_batch(worlds, 1);
  batch->advance(steps);
  Frame frame;
  batch->read(0, frame);
  return frame;
}

Frame frame_after(const std::string& yaml, int steps, const Names& overrides) {
  return frame_after(plan_of(yaml, overrides).runs.at(0), steps);
}

std::string bits_of(const RunResult& result, bool with_figures) {
  std::string bits = sha256_hex(base64_floats(result.recording.value_or(Recording()).poses));
  if (!with_figures) return bits;
  for (const MetricStats& figure : result.figures) {
    bits += " " + format_exact(figure.mean) + " " + format_exact(figure.min) + " " +
            format_exact(figure.max);
  }
  const Recording recording = result.recording.value_or(Recording());
  std::string frames;
  for (const std::vector<double>& samples : recording.samples) {
    for (const double sample : samples)
      frames += std::isnan(sample) ? " -" : " " + format_exact(sample);
  }
  for (const std::vector<int>& awake : recording.awake) frames.append(awake.begin(), awake.end());
  return bits + " " + sha256_hex(frames) + result.diagnosis.message;
}

void expect_same_bits(const Results& actual, const Results& expected, bool with_figures) {
  ASSERT_EQ(actual.runs.size(), expected.runs.size());
  for (std::size_t run = 0; run < actual.runs.size(); ++run) {
    ASSERT_TRUE(actual.runs[run].recording.has_value());
    EXPECT_EQ(bits_of(actual.runs[run], with_figures), bits_of(expected.runs[run], with_figures))
        << "run " << run;
  }
}

testing::AssertionResult has(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

testing::AssertionResult is_near(const Vector& actual, const Vector& expected, double tolerance) {
  if (length(actual - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is "
         << length(actual - expected) << " from (" << expected.x << ", " << expected.y << ", "
         << expected.z << ")";
}

}  // namespace steel_sweep
