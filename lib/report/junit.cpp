#include "lib/report/junit.h"

#include <fmt/core.h>

#include "lib/base/output_folder.h"

namespace steel_sweep {
namespace {

std::string xml_attribute(const std::string& text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool is_special = std::string_view(R"(&<>"')").find(letter) != std::string::npos;
    escaped += is_special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return '"' + escaped + '"';
}

}  // namespace

std::string junit_xml(const std::string& suite, const std::vector<TestCase>& cases) {
  std::string body;
  int failures = 0;
  int skipped = 0;
  for (const TestCase& one : cases) {
    body += fmt::format("    <testcase classname={} name={}>", xml_attribute(suite),
                        xml_attribute(one.name));
    if (!one.failure.empty()) {
      body += fmt::format("<{} message={}/>", one.is_excused ? "skipped" : "failure",
                          xml_attribute(one.failure));
      ++(one.is_excused ? skipped : failures);
    }
    body += "</testcase>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- {}` -->\n<testsuites>\n"
      "  <testsuite name={} tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}  "
      "</testsuite>\n</testsuites>\n",
      kWrittenByUs, xml_attribute(suite), cases.size(), failures, skipped, body);
}

std::string junit_xml(const Plan& plan, const Results& results) {
  std::vector<TestCase> cases;
  for (std::size_t run = 0; run < plan.runs.size(); ++run)
    cases.push_back({plan.runs[run].label, reason_for(results.runs[run]), results.gate_holds});
  const auto has_failed = [](const TestCase& one) { return !one.failure.empty(); };
  if (coverage_of(results).is_interrupted) {
    cases.push_back({"the whole sweep", "it was interrupted"});
  } else if (!results.gate_holds && std::ranges::none_of(cases, has_failed)) {
    cases.push_back({"the gate", "it fails"});
  }
  return junit_xml(plan.name, cases);
}

}  // namespace steel_sweep
