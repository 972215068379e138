#include "lib/report/results_folder.h"

#include "lib/report/json/json.h"
#include "lib/report/junit.h"
#include "lib/report/page/page.h"
#include "lib/report/tables/tables.h"
#include "lib/report/trace.h"

namespace steel_sweep {

namespace {

class ResultFiles : public ResultWriter {
 public:
  ResultFiles(OutputFolder& folder, const Plan& outline, bool records, bool traces);

  void add(const Plan& chunk, const Results& results) override;
  void finish(const Plan& plan, const Results& results) override;

 private:
  OutputFolder* folder_;
  const Plan* outline_;
  bool traces_;
  std::size_t runs_added_ = 0;
  bool has_started_ = false;
};

ResultFiles::ResultFiles(OutputFolder& folder, const Plan& outline, bool records, bool traces)
    : folder_(&folder), outline_(&outline), traces_(traces) {
  folder.claim(result_file_names());
  if (records) folder.claim({kReplayName});
}

void ResultFiles::add(const Plan& chunk, const Results& results) {
  const bool is_first = !std::exchange(has_started_, true);
  OpenFile& json = folder_->staged("results.json");
  if (is_first) json.write(results_json_head(*outline_));
  for (std::size_t run = 0; run < chunk.runs.size(); ++run)
    json.write(results_json_run(chunk.runs[run], results.runs[run], runs_added_++ == 0));
  // Results with `coverage` are the whole sweep, so their own runs decide the CSV's columns.
  const Table table = flat_table(chunk, results, results.coverage ? chunk : *outline_);
  folder_->staged("results.csv").write(to_csv(table, is_first));
}

void ResultFiles::finish(const Plan& plan, const Results& results) {
  if (!has_started_) add(plan, results);
  folder_->staged("results.json").write(results_json_tail(plan, results, *outline_));
  if (has_recording(results)) folder_->staged(kReplayName).write(replay_json(plan, results));
  for (std::size_t run = 0; run < plan.runs.size() && traces_; ++run) {
    const std::optional<Recording>& recording = results.runs[run].recording;
    if (!recording) continue;
    OpenFile& file = folder_->staged(plan.runs.size() == 1 ? "trace.csv"
                                                           : "trace-" + plan.runs[run].id + ".csv");
    file.write(trace_csv(plan.runs[run], *recording));
  }
  folder_->staged("table.md").write(to_markdown(result_tables(plan, results)));
  folder_->staged("junit.xml").write(junit_xml(plan, results));
  folder_->staged("benchmark.json").write(benchmark_json(plan, results));
  folder_->staged(kPageName).write(results_page(plan, results));
  folder_->commit({kReplayName});  // An old replay must not be taken for this sweep's.
}

}  // namespace

std::unique_ptr<ResultWriter> make_result_files(OutputFolder& folder, const Plan& outline,
                                                bool records, bool traces) {
  return std::make_unique<ResultFiles>(folder, outline, records, traces);
}

}  // namespace steel_sweep
