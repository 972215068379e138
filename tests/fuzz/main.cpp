// The libFuzzer targets; `--target=NAME` picks one, and scripts/fuzz runs them. Anything but an
// InputError is a finding.

#include <map>

#include "lib/base/caps.h"
#include "lib/io/files/encoding.h"
#include "lib/io/files/files.h"
#include "lib/io/import/readers.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/remote/protocol.h"
#include "lib/remote/read_options.h"
#include "lib/report/compare/compare_report.h"
#include "lib/report/page/page.h"
#include "lib/study/check/check.h"
#include "lib/study/checkpoint/journal.h"
#include "lib/study/run/run_plan.h"

namespace steel_sweep {
namespace {

// The working folder is empty, and no input may name a file outside it.
bool names_a_path(const Node& node) {
  const bool is_file =
      contains({"scene", "import", "file", "hull", "mesh", "package_path"}, node.key);
  return (is_file && node.text.find_first_of("/\\") != std::string::npos) ||
         std::ranges::any_of(node.items, names_a_path);
}

void plan_and_check(const Node& root, bool steps) {
  if (names_a_path(root)) return;
  Plan plan = make_plan({"fuzz.yaml", "", root}, steps ? Names{"duration=0.04"} : Names{}, {});
  plan.runs.resize(std::min<std::size_t>(plan.runs.size(), 2));
  add_checks(plan);
  if (steps) run_plan(plan, {*make_cpu_engine(1)}, Record::kAll);
}

void fuzz_scene(const std::string& text) {
  plan_and_check(map_node({{"scene", parse_yaml("scene", text)}}), true);
}
void fuzz_sweep(const std::string& text) { plan_and_check(parse_yaml("sweep", text), false); }

void fuzz_expression(const std::string& text) {
  Scope scope;
  scope.set("i", 3);
  names_in(text, {});
  evaluate(text, scope, {});
}

std::filesystem::path stored(const std::string& text, const char* name = "stored.json") {
  OpenFile file(name, OpenFile::kReplace);
  file.write(text);
  file.close();
  return name;
}

void fuzz_replay(const std::string& text) { stored_page(stored(text)); }

void fuzz_results(const std::string& text) {
  const std::filesystem::path file = stored(text);
  ErrorList errors;
  errors.attempt([&] { const JournalReader journal(file); });
  errors.attempt([&] { comparison_json(compare_results(file, file, {})); });
  stored_page(file);
}

void fuzz_worker(const std::string& text) {
  const nlohmann::ordered_json header = read_reply_header(text, 1);
  try {
    for (const auto& solver : header.at("solvers")) read_engine_options(solver.at("options"));
  } catch (const nlohmann::json::exception&) {
    return;  // In the program, the caller reports JSON errors.
  }
}

void fuzz_urdf(const std::string& text) {
  if (text.find("mesh") != std::string::npos) return;
  Node model =
      read_urdf("fuzz.urdf", decode_markup("urdf", text), {{}, text.size() % 2 == 0, {}, ""});
  place_all(model, place_named("urdf"));
  plan_and_check(model, false);
}

void fuzz_trajectory(const std::string& text) {
  stored(text, "wave.csv");
  fuzz_scene(
      "{trajectory: {file: wave.csv}, bodies: [{name: arm, sphere: 1, joint: {type: revolute, "
      "axis: z, ke: 10}}]}");
}

void (*chosen_target)(const std::string&) = nullptr;

void choose_target(const Names& words) {
  const std::map<std::string, decltype(chosen_target)> targets = {
      {"scene", fuzz_scene},   {"sweep", fuzz_sweep},          {"expression", fuzz_expression},
      {"replay", fuzz_replay}, {"results", fuzz_results},      {"worker", fuzz_worker},
      {"urdf", fuzz_urdf},     {"trajectory", fuzz_trajectory}};
  for (const auto& [name, target] : targets) {
    if (contains(words, "--target=" + name)) chosen_target = target;
  }
  if (chosen_target == nullptr) throw RunError("give --target=NAME");
  // The caps are small, so that the time goes on reading and not on simulating.
  for (const auto& [which, value] : {std::pair(Cap::kBodies, 40),
                                     {Cap::kTriangles, 500},
                                     {Cap::kRuns, 60},
                                     {Cap::kSteps, 5000},
                                     {Cap::kValues, 5000}})
    caps().at(static_cast<std::size_t>(which)).value = value;
}

}  // namespace
}  // namespace steel_sweep

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  steel_sweep::choose_target({*words, *words + *count});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    steel_sweep::chosen_target({data, size});
  } catch (const steel_sweep::InputError&) {
    return 0;
  } catch (const steel_sweep::RunError& error) {
    if (std::string_view(error.what()).find("Engines") == std::string::npos) throw;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
