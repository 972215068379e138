// Puts the page together.
import { showAnswer, showLines, showSelection } from "./answer.js";
import { byId } from "./dom.js";
import { showFront } from "./front.js";
import { showMap } from "./map.js";
import { showReplay } from "./replay.js";
import { bestRun, readReport } from "./report.js";
import { showBodyContacts, showJoints } from "./robot.js";
import { SharedState } from "./state.js";
import { showComparison, showCost, showRuns } from "./tables.js";
import { showWorlds } from "./worlds.js";

function followTheme(state) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    byId("theme").textContent = isDark ? "Light" : "Dark";
    state.announce("theme");
  };
  system.addEventListener("change", () => apply(system.matches));
  byId("theme").addEventListener("click", () =>
    apply(document.documentElement.dataset.theme !== "dark"),
  );
  apply(system.matches);
}

// Selects the best run and a failed run, and in a comparison the runs whose changes fail.
function firstSelection({ runs, results, comparison }) {
  if (!results) return runs.slice(0, 8);
  const recorded = runs.filter((run) => run.recording);
  const pool = recorded.length > 0 ? recorded : runs;
  const changed = new Set(
    comparison?.changes.filter((change) => change.fails).map((change) => change.run),
  );
  const best = bestRun({ runs: pool, results }) ?? pool.find((run) => run.passed);
  const picks = [
    ...pool.filter((run) => changed.has(run.label)),
    best,
    pool.find((run) => !run.passed),
    ...pool,
  ];
  return [...new Set(picks.filter(Boolean))].slice(0, 2);
}

function showPage() {
  const report = readReport(JSON.parse(byId("data").textContent));
  const state = new SharedState();
  for (const show of [
    showAnswer,
    showComparison,
    showLines,
    showWorlds,
    showSelection,
    showReplay,
    showJoints,
    showBodyContacts,
    showFront,
    showMap,
    showRuns,
    showCost,
  ])
    show(report, state);
  followTheme(state);
  state.select(firstSelection(report));
  document.body.dataset.ready = "true";
}

showPage();
