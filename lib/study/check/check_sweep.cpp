#include "lib/study/check/check_sweep.h"

#include <fmt/core.h>

#include "lib/study/tune/target.h"

namespace steel_sweep {
namespace {

template <class AnyFinding>
void select_findings(const CheckRequest& request, const Names& allowed,
                     std::vector<AnyFinding>& findings) {
  std::erase_if(findings, [&](const Finding& finding) {
    return request.model_only && !contains(model_finding_codes(), finding.code) &&
           finding.code != "loader-differs";
  });
  for (Finding& finding : findings) {
    const bool is_denied =
        contains(request.denied, finding.code) || contains(request.denied, name_of(finding.level));
    if (is_denied && !contains(allowed, finding.code)) finding.level = Level::kError;
    if (request.known.contains({finding.code, finding.where})) finding.level = Level::kNote;
  }
  std::ranges::stable_sort(findings, std::greater<>(), &Finding::level);
}

}  // namespace

void expect_deniable(const Names& denied) {
  const Names known = concatenate({name_of(Level::kWarning)}, finding_codes());
  for (const std::string& word : denied) {
    if (!contains(known, word))
      throw InputError({}, fmt::format("--deny cannot be `{}`", word), suggest(word, known));
  }
}

CheckedSweep check_sweep(const Sweep& sweep, const Names& overrides, const Catalog& catalog,
                         const CheckRequest& request) {
  CheckedSweep checked = {sweep.inputs[0].path};
  std::vector<SharedFinding>& findings = checked.report.findings;
  try {
    checked.plan = make_plan(sweep, overrides, catalog);
  } catch (const InertiaError& error) {
    findings.push_back({{Level::kError, "bad-inertia", error.name, error.words, error.place}});
    return checked;
  }
  checked.report = check_plan(checked.plan);
  std::vector<SharedFinding> of_files = find_repaired_inertias(checked.plan);
  if (request.target.empty() ? !request.model_only
                             : target_named(request.target).family == Family::kNewton)
    std::ranges::move(find_loader_differences(checked.plan), std::back_inserter(of_files));
  findings.insert(findings.end(), of_files.begin(), of_files.end());
  select_findings(request, sweep.allowed, findings);
  for (RunCheck& run : checked.report.runs) {
    run.findings.insert(run.findings.end(), of_files.begin(), of_files.end());
    select_findings(request, sweep.allowed, run.findings);
  }
  return checked;
}

}  // namespace steel_sweep
