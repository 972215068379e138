// The tables of runs, of cost, and of a comparison's changes.
import { byId, checkbox, chooser, countOf, formatNumber, heading, make, withCode } from "./dom.js";
import { meanOf, metricCaption, verdictOf } from "./report.js";
import { Table } from "./table.js";

const numberColumn = (title, key) => ({
  title,
  key,
  kind: "number",
  cell: (item) => formatNumber(key(item)),
});
const toned = ({ text, tone }) => make("span", { class: tone }, text);

function metricColumn(metric, index) {
  const cell = (run) => {
    const [mean, least, greatest] = run.figures[index] ?? [];
    const range =
      least !== greatest &&
      make("span", { class: "faint" }, ` [${formatNumber(least)}, ${formatNumber(greatest)}]`);
    return run.figures[index] ? [formatNumber(mean), range] : "";
  };
  return { ...numberColumn(metricCaption(metric), (run) => meanOf(run, index)), cell };
}

function runColumns({ runs, metrics }) {
  const labelCell = (run) => [
    run.label,
    run.recording ? make("span", { class: "faint", title: "Recorded" }, " ▸") : "",
  ];
  const verdictCell = (run) => [
    toned(verdictOf(run)),
    make("span", { class: "faint" }, " ", withCode(run.reason)),
  ];
  const optional = [
    numberColumn("cost", (run) => run.cost),
    numberColumn("ω_n·Δt", (run) => run.omega_n_dt),
    numberColumn("ζ", (run) => run.zeta),
  ];
  return [
    { title: "run", kind: "label", key: (run) => run.label, cell: labelCell },
    ...metrics.map(metricColumn),
    ...optional.filter(({ key }) => runs.some((run) => Number.isFinite(key(run)))),
    ...(runs.some((run) => run.passed !== undefined)
      ? [{ title: "verdict", kind: "label", key: (run) => verdictOf(run).text, cell: verdictCell }]
      : []),
  ];
}

// Each word must be in the label or the verdict, or be a bound on a metric, as in `sag_mm<2`.
// `name=value` must match in full, so that `iterations=1` does not find `iterations=12`.
function searchFor(text, metrics) {
  const tests = text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => {
      const [, name, sign, bound] = word.match(/^(.+)([<>])(.+)$/) ?? [];
      const metric = metrics.findIndex((one) => one.name === name);
      if (metric >= 0)
        return (run) =>
          sign === "<" ? meanOf(run, metric) < Number(bound) : meanOf(run, metric) > Number(bound);
      const wanted = word.toLowerCase() + (/=./.test(word) ? " " : "");
      return (run) =>
        `${run.label} ${run.id ?? ""} ${verdictOf(run).text} ${run.reason} `
          .toLowerCase()
          .includes(wanted);
    });
  return (run) => tests.every((test) => test(run));
}

export function showRuns(report, state) {
  const kinds = {
    all: () => true,
    passing: (run) => run.passed,
    failing: (run) => run.passed === false,
    recorded: (run) => run.recording,
  };
  const table = new Table(runColumns(report), report.runs, state);
  const filters = { kind: kinds.all, search: kinds.all };
  const refilter = (change) => {
    Object.assign(filters, change);
    table.show(report.runs.filter((run) => filters.kind(run) && filters.search(run)));
  };
  const input = (event) => refilter({ search: searchFor(event.target.value, report.metrics) });
  const example =
    report.metrics.length > 0 ? `, or ${report.metrics[report.leadingMetric].name}<2` : "";
  const search = make("input", {
    type: "search",
    size: 28,
    placeholder: `Filter by words${example}`,
    "aria-label": "Filter runs",
    input,
  });
  const kind = chooser("Show", Object.keys(kinds), 0, (index) =>
    refilter({ kind: Object.values(kinds)[index] }),
  );
  const hint = make(
    "p",
    { class: "faint" },
    "Click a run to select it; tick or Ctrl-click to compare several. ▸ marks a recording.",
  );
  byId("runs").append(heading("Runs", search, kind), ...table.elements, hint);
}

export function showCost(report, state) {
  const rows = report.costRows;
  if (rows.length === 0) return;
  const counts = [...new Set(rows.map((row) => row.worlds))].sort((a, b) => a - b);
  const runs = new Map(report.runs.map((run) => [run.label, run]));
  const options = new Map();
  for (const row of rows) {
    const name = `${row.group}\n${row.label}`;
    if (!options.has(name)) options.set(name, { label: row.label, cells: new Map() });
    options.get(name).cells.set(row.worlds, row);
  }
  const [first] = options.values();
  const timeColumn = (worlds) => {
    const key = (option) => option.cells.get(worlds)?.ms_per_step ?? Number.NaN;
    const cell = (option) => {
      const row = option.cells.get(worlds);
      const isSound = row?.rows_ok !== false && (row?.status ?? "ok") === "ok";
      const ratio = key(option) / key(first);
      return [
        toned({
          text: `${isSound ? "" : "! "}${formatNumber(key(option))} ms`,
          tone: isSound ? "" : "bad",
        }),
        toned({ text: Number.isFinite(ratio) ? ` ${ratio.toFixed(2)}×` : "", tone: "faint" }),
      ];
    };
    return { title: countOf(worlds, "world"), kind: "number", key, cell };
  };
  const columns = [
    { title: "option", kind: "label", cell: (option) => option.label },
    ...counts.map(timeColumn),
    numberColumn("memory (MB)", (option) => option.cells.get(counts.at(-1))?.solver_mem_mb),
  ];
  const table = new Table(columns, [...options.values()], state, (option) =>
    runs.get(option.label),
  );
  const method =
    "A step is one collision pass and one solve of all the worlds; ratios are to the first run. A time marked ! is no guide: the run diverged or dropped rows.";
  byId("cost").append(
    heading("Cost per step"),
    ...table.elements,
    make("p", { class: "faint" }, method),
  );
  byId("cost").hidden = false;
}

export function showComparison({ comparison, runs }, state) {
  if (!comparison) return;
  const byLabel = new Map(runs.map((run) => [run.label, run]));
  const textColumn = (name, kind) => ({ title: name, kind, cell: (change) => change[name] });
  const verdict = (change) =>
    change.fails ? { text: "✗ fail", tone: "bad" } : { text: "✓ ok", tone: "faint" };
  const columns = [
    textColumn("run", "label"),
    textColumn("what"),
    textColumn("old", "number"),
    textColumn("new", "number"),
    {
      title: "change",
      kind: "number",
      key: (change) => Math.abs(Number.parseFloat(change.remark)),
      cell: (change) => change.remark,
    },
    { title: "verdict", key: (change) => -change.fails, cell: (change) => toned(verdict(change)) },
  ];
  const table = new Table(columns, comparison.changes, state, (change) => byLabel.get(change.run));
  const failures = comparison.changes.filter((change) => change.fails);
  const title = comparison.passed
    ? "The comparison passes"
    : `The comparison fails: ${countOf(failures.length, "change")} beyond tolerance`;
  const only = checkbox("Failures only", (isOn) =>
    table.show(isOn ? failures : comparison.changes),
  );
  const top = heading(title, comparison.changes.length > 0 && only);
  top.firstChild.className = `figure ${comparison.passed ? "good" : "bad"}`;
  const added =
    comparison.new_runs.length > 0
      ? ` ${countOf(comparison.new_runs.length, "run")} only in the new results.`
      : "";
  const count = make(
    "p",
    { class: "faint" },
    `${countOf(comparison.matched, "run")} matched.${added} The rest of this page is of the new results, with the old as ghosts.`,
  );
  byId("comparison").append(top, ...(comparison.changes.length > 0 ? table.elements : []), count);
  byId("comparison").hidden = false;
  byId("answer").before(byId("comparison"));
}
