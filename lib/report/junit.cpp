#include "lib/report/junit.h"

#include <fmt/core.h>
#include <tinyxml2.h>

#include "lib/io/files/output_folder.h"

namespace steel_sweep {
namespace {

// XML 1.0 has no way to write U+FFFE or U+FFFF, nor most control characters.
void push_text(tinyxml2::XMLPrinter& xml, const char* name, const std::string& text) {
  std::string shown = printable(text);
  for (const char* excluded : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = shown.find(excluded, at)) != std::string::npos;)
      shown.replace(at, 3, "\uFFFD");
  }
  xml.PushAttribute(name, shown.c_str());
}

}  // namespace

std::string junit_xml(const std::string& suite, const std::vector<TestCase>& cases) {
  const auto count = [&](bool is_excused) {
    return static_cast<int>(std::ranges::count_if(cases, [&](const TestCase& one) {
      return !one.failure.empty() && one.is_excused == is_excused;
    }));
  };
  tinyxml2::XMLPrinter xml;
  xml.PushDeclaration(R"(xml version="1.0" encoding="UTF-8")");
  xml.PushComment(fmt::format(" {}` ", kWrittenByUs).c_str());
  xml.OpenElement("testsuites");
  xml.OpenElement("testsuite");
  push_text(xml, "name", suite);
  xml.PushAttribute("tests", static_cast<int>(cases.size()));
  xml.PushAttribute("failures", count(false));
  xml.PushAttribute("errors", 0);
  xml.PushAttribute("skipped", count(true));
  for (const TestCase& one : cases) {
    xml.OpenElement("testcase");
    push_text(xml, "classname", suite);
    push_text(xml, "name", one.name);
    if (!one.failure.empty()) {
      xml.OpenElement(one.is_excused ? "skipped" : "failure");
      push_text(xml, "message", one.failure);
      xml.CloseElement();
    }
    xml.CloseElement();
  }
  xml.CloseElement();
  xml.CloseElement();
  return xml.CStr();
}

std::string junit_xml(const Plan& plan, const Results& results) {
  std::vector<TestCase> cases;
  for (std::size_t run = 0; run < plan.runs.size(); ++run)
    cases.push_back({plan.runs[run].label, reason_for(results.runs[run]),
                     results.gate_holds || results.is_undecided});
  const auto has_failed = [](const TestCase& one) { return !one.failure.empty(); };
  if (coverage_of(results).is_interrupted) {
    cases.push_back({"the whole sweep", "it was interrupted"});
  } else if (results.is_undecided) {
    cases.push_back(
        {"the gate", "this is one shard, and `steel-sweep merge` judges the whole", true});
  } else if (!results.gate_holds && std::ranges::none_of(cases, has_failed)) {
    cases.push_back({"the gate", "it fails"});
  }
  return junit_xml(plan.name, cases);
}

}  // namespace steel_sweep
