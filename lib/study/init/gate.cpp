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
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE # A git hook sets them for another folder.
revision=${{1:-HEAD}}
old=$(realpath -m "$revision")
cd "$(dirname "$0")"

model={model}
model_flags=({model_flags})
package_path={package_path}
tolerances=(--rel-tol 1% --rel-tol masses=5% --rel-tol inertias=5%)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check_out REPOSITORY REVISION FOLDER: with its LFS files and its submodules.
check_out() {{
  local entry commit
  rm -f "$work/index"
  GIT_INDEX_FILE=$work/index git -C "$1" read-tree "$2"
  GIT_INDEX_FILE=$work/index git -C "$1" checkout-index --all --prefix="$3/"
  while IFS= read -r -d '' entry; do
    commit=${{entry#160000 commit }}
    [[ $commit != "$entry" && -e $1/${{entry#*$'\t'}}/.git ]] || continue
    check_out "$1/${{entry#*$'\t'}}" "${{commit%%$'\t'*}}" "$3/${{entry#*$'\t'}}"
  done < <(git -C "$1" ls-tree -r -z "$2")
}}

if [[ -d $old ]] && ! git cat-file -e "$revision^{{commit}}" 2>/dev/null; then
  trees=("$old" "$PWD")
else
  top=$(git rev-parse --show-toplevel)
  trees=("$work/old/$(basename "$top")" "$top")
  old=${{trees[0]}}/$(git rev-parse --show-prefix)
  mkdir -p "$old"
  check_out "$top" "$revision" "${{trees[0]}}"
fi
if [[ $model -ef $(cd "$old" && realpath -m "$model") ]]; then
  echo "The old and the new model are one file. Keep it in the folder or the repository of this gate." >&2
  exit 2
fi

verdicts=()
status=0

# judge NAME CODE: notes a verdict.
judge() {{
  if (($2 == 0)); then verdicts+=("- $1: pass"); else verdicts+=("- $1: FAIL") && status=1; fi
}}

# judge_change NAME CODE: a difference (1) may be accepted, but bad input may not.
judge_change() {{
  if [[ $2 == 1 && ${{ACCEPT_CHANGES:-}} == true ]]; then verdicts+=("- $1: accepted"); else judge "$@"; fi
}}

# stage JUDGE NAME ARGUMENT...: runs steel-sweep, and leaves its exit code in `code`.
stage() {{
  code=0
  printf '\n## %s\n\n' "$2"
  steel-sweep "${{@:3}}" --format "${{FORMAT:-table}}" || code=$?
  "$1" "$2" "$code"
}}

# on_old ARGUMENT...: returns whether steel-sweep could read the old files, and if not says why.
on_old() {{
  ROS_PACKAGE_PATH=$old:$package_path:${{ROS_PACKAGE_PATH:-}} steel-sweep "$@" >/dev/null 2>"$work/log" ||
    (($? == 1)) || {{ cat "$work/log" >&2 && false; }}
}}

# edits FILE: shows how a scene or a sweep has changed, apart from its comments.
edits() {{
  [[ ! -f $old/$1 ]] || diff --unified --ignore-space-change --ignore-matching-lines='^ *\(#.*\)\?$' \
    "$old/$1" "$1" >"$work/log" || {{
    printf '\n## %s\n\n~~~diff\n%s\n~~~\n' "$1" "$(tail -n +3 "$work/log")"
    judge_change "$1 is edited" 1
  }}
}}

# sweep NAME [FLAG...]: holds a sweep to its limits, and to its old figures.
sweep() {{
  local file=sweeps/$1.yaml out=results/gate/$1
  edits "$file"
  stage judge "$1" run "$file" "${{@:2}}" --out "$out"
  if ! $has_old || [[ ! -f $old/$file ]] || ((code > 1)); then
    verdicts+=("- $1 against the old: skipped")
  elif on_old run "$old/$file" "${{@:2}}" --out "$work/results/$1"; then
    stage judge_change "$1 against the old" compare "$work/results/$1" "$out" --worse-only --out "$out-changes"
  else
    judge_change "$1 against the old, which cannot be run" 1
  fi
}}

has_old=false
known=()
if [[ ! -e $old/$model && ! -e $old/{script} ]]; then
  verdicts+=("- diff: skipped, since the model is new")
elif on_old check "$old/$model" "${{model_flags[@]}}" --model-only; then
  has_old=true
  known=(--known "$old/$model" --deny warning)
  stage judge_change diff diff "$old/$model" "$model" "${{model_flags[@]}}" --trees "${{trees[@]}}" \
    "${{tolerances[@]}}" ${{GITHUB_ACTIONS:+--annotate}}
else
  judge_change "diff, since the old model cannot be read" 1
fi
stage judge check check "$model" "${{model_flags[@]}}" --model-only "${{known[@]}}" ${{GITHUB_ACTIONS:+--annotate}}
{stages}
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
          fetch-depth: 0  # The gate needs the old revision, of each submodule too.
          submodules: recursive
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

// Keeps a symbolic link in the path, so that the gate notices if that is pointed elsewhere.
std::string model_path_of(const GateRequest& request) {
  const std::filesystem::path written =
      tidied(absolute(request.model))
          .lexically_relative(weakly_canonical(absolute(request.folder / ".")));
  return written.empty() || *written.begin() == ".." ? path_seen_from(request.folder, request.model)
                                                     : written.string();
}

std::string stages_of(const GateRequest& request) {
  std::string stages;
  for (const std::string& scene : request.scenes) stages += "edits " + shell_word(scene) + "\n";
  for (const auto& [sweep, flags, passes] : request.sweeps) {
    const std::string line = "sweep " + shell_word(sweep) + (flags.empty() ? "" : " " + flags);
    stages += passes
                  ? line + "\n"
                  : fmt::format("verdicts+=({}) # {}\n",
                                shell_word("- " + sweep +
                                           ": not run, since it failed when this gate was written"),
                                printable(line));
  }
  return stages;
}

std::string gate_script(const GateRequest& request, const std::string& name) {
  ImportOptions options = request.options;
  Names roots;
  for (std::string& root : options.search_roots) {
    root = path_seen_from(request.folder, root);
    roots.push_back(shell_word(root));
  }
  Names flags = flags_of(options);
  std::ranges::transform(flags, flags.begin(), shell_word);
  const std::string model = model_path_of(request);
  return fmt::format(fmt::runtime(kGateScript), fmt::arg("script", shell_word(printable(name))),
                     fmt::arg("model", shell_word(model.starts_with('-') ? "./" + model : model)),
                     fmt::arg("model_flags", join(flags, " ")),
                     fmt::arg("package_path", roots.empty() ? "." : join(roots, ":")),
                     fmt::arg("stages", stages_of(request)));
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
