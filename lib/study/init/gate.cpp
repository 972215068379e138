#include "lib/study/init/gate.h"

#include <fmt/core.h>

#include "lib/io/files/files.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

constexpr const char* kGateScript = R"script(#!/usr/bin/env bash
# The gate for changes to a robot's model. Written by `steel-sweep init`, and yours to edit.
#
#   bash {script} [OLD]
#
# OLD is a git revision (default: HEAD), or an older copy of this folder. The gate fails if the model
# has a new fault, differs physically from the old one, breaks a sweep's limits, or does worse in a
# sweep. With ACCEPT_CHANGES=true, differences from OLD are shown but fail nothing.
set -euo pipefail
revision=${{1:-HEAD}}
[[ ! -d $revision ]] || revision=$(realpath "$revision")
cd "$(dirname "$0")"

model={model}
model_flags=({model_flags})
known_findings=({known})
tolerances=(--rel-tol 1% --rel-tol masses=5% --rel-tol inertias=5%)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
old=$revision
if [[ ! -d $old ]]; then
  git -C "$(git rev-parse --show-toplevel)" archive --prefix=old/ "$revision" | tar --extract --directory "$work"
  old=$work/old/$(git rev-parse --show-prefix)
fi

verdicts=()
status=0

# stage NAME ARGUMENT...: runs steel-sweep, and notes its verdict.
stage() {{
  local code=0 verdict=pass
  printf '\n## %s\n\n' "$1"
  steel-sweep "${{@:2}}" --format "${{FORMAT:-table}}" || code=$?
  if ((code != 0)) && [[ ${{ACCEPT_CHANGES:-}} == true && ($2 == diff || $2 == compare) ]]; then
    verdict=accepted
  elif ((code != 0)); then
    verdict=FAIL status=1
  fi
  verdicts+=("- $1: $verdict")
}}

# sweep NAME [FLAG...]: holds a sweep to its limits, and to its old figures.
sweep() {{
  local file=sweeps/$1.yaml out=results/gate/$1
  stage "$1" run "$file" "${{@:2}}" --out "$out"
  if [[ ! -f $old/$file ]]; then
    verdicts+=("- $1 against the old: skipped, since the sweep is new")
    return
  fi
  steel-sweep run "$old/$file" "${{@:2}}" --out "$work/results/$1" >/dev/null 2>"$work/log" ||
    (($? == 1)) || cat "$work/log" >&2
  stage "$1 against the old" compare "$work/results/$1" "$out" --worse-only --out "$out-changes"
}}

stage check check "$model" "${{model_flags[@]}}" --model-only --deny warning "${{known_findings[@]}}" \
  ${{GITHUB_ACTIONS:+--annotate}}
stage diff diff "$old/$model" "$model" "${{model_flags[@]}}"{old_roots} "${{tolerances[@]}}" \
  ${{GITHUB_ACTIONS:+--annotate}}
{sweeps}
printf '\n## Verdict\n\n'
printf '%s\n' "${{verdicts[@]}}"
exit "$status"
)script";

constexpr const char* kGateWorkflow =
    R"yaml(# Runs the gate on every pull request. GitHub reads this from .github/workflows/ at the top of the repository.
# Set the repository variable STEEL_SWEEP_REPOSITORY to where steel-sweep is kept.
# To accept a change to the model that is meant, give the pull request the label `model-change`.
name: {name}
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2  # The merge commit, and the branch that it goes into.
          lfs: true
      - uses: actions/checkout@v4
        with:
          repository: ${{{{ vars.STEEL_SWEEP_REPOSITORY }}}}
          path: .steel-sweep
      - name: Build steel-sweep
        run: |
          .steel-sweep/scripts/run {first_run}
          echo "$PWD/.steel-sweep/build" >> "$GITHUB_PATH"
      - name: Gate the model
        shell: bash
        env:
          GATE: {script}
          FORMAT: md
          ACCEPT_CHANGES: ${{{{ contains(github.event.pull_request.labels.*.name, 'model-change') }}}}
        run: bash "$GATE" HEAD^ | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{{{ !cancelled() }}}}
        with:
          name: steel-sweep
          path: {results}
)yaml";

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_./=:,+-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

// Returns the folder as seen from the top of its git repository, or "" if it is in none.
std::filesystem::path place_in_repository(const std::filesystem::path& folder) {
  const std::filesystem::path whole = weakly_canonical(absolute(folder));
  for (std::filesystem::path top = whole; top != top.parent_path(); top = top.parent_path()) {
    if (exists(top / ".git")) return top == whole ? "" : whole.lexically_relative(top);
  }
  return "";
}

std::string gate_script(const GateRequest& request, const std::string& name) {
  ImportOptions options = request.options;
  std::string old_roots;
  for (std::string& root : options.search_roots) {
    root = path_seen_from(request.folder, root);
    if (!root.starts_with('/')) old_roots += " --old-package-path \"$old\"/" + shell_word(root);
  }
  Names flags = flags_of(options);
  std::ranges::transform(flags, flags.begin(), shell_word);
  std::string sweeps;
  for (const auto& [sweep, own_flags, passes] : request.sweeps) {
    const std::string line =
        "sweep " + shell_word(sweep) + (own_flags.empty() ? "" : " " + own_flags);
    sweeps +=
        (passes ? line : "# " + printable(line) + "  # It failed when this was written.") + "\n";
  }
  return fmt::format(fmt::runtime(kGateScript), fmt::arg("script", printable(shell_word(name))),
                     fmt::arg("model", shell_word(path_seen_from(request.folder, request.model))),
                     fmt::arg("model_flags", join(flags, " ")),
                     fmt::arg("known", request.known_findings.empty()
                                           ? ""
                                           : "--allow " + join(request.known_findings, ",")),
                     fmt::arg("old_roots", old_roots), fmt::arg("sweeps", sweeps));
}

}  // namespace

void add_gate(const GateRequest& request, Project& project) {
  const std::string name = request.model.stem().string();
  const std::string script = name + "-gate.sh";
  const std::string workflow = fmt::format(".github/workflows/{}-gate.yml", name);
  const std::filesystem::path place = place_in_repository(request.folder);
  project.files.push_back({script, gate_script(request, script)});
  project.files.push_back(
      {workflow,
       fmt::format(fmt::runtime(kGateWorkflow), fmt::arg("name", yaml_scalar("Gate for " + name)),
                   fmt::arg("first_run", request.needs_engines ? "engines install" : "--version"),
                   fmt::arg("script", yaml_scalar((place / script).string())),
                   fmt::arg("results", yaml_scalar((place / "results/gate").string())))});
  if (!place.empty())
    project.notes.push_back(fmt::format(
        "to gate pull requests, move {} to .github/workflows/ at the top of the repository",
        (request.folder / workflow).lexically_normal().string()));
}

}  // namespace steel_sweep
