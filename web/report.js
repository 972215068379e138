// The embedded data, as runs that know their figures, cost and recording.
import { readRecording } from "./recording.js";

function measuredCosts(rows) {
  const worlds = rows.reduce((most, row) => Math.max(most, row.worlds), 0);
  const sound = rows.filter(
    (row) => row.worlds === worlds && row.rows_ok && row.ms_per_simulated_second,
  );
  return new Map(sound.map((row) => [row.label, row.ms_per_simulated_second / worlds]));
}

// A replay alone has no verdicts, and its figures are its last samples.
function runsOfReplay(recordings, metrics) {
  return recordings.map((recording) => ({
    label: recording.label,
    status: recording.status,
    passed: recording.status === "ok" ? undefined : false,
    reason: "",
    levels: [],
    limits: {},
    figures: metrics.map(({ name }) => Array(3).fill(recording.samples.at(-1)?.[name] ?? null)),
    recording,
  }));
}

function runsOfResults(results, recordings, before) {
  const measured = measuredCosts(results.cost);
  const byLabel = (list) => new Map(list.map((recording) => [recording.label, recording]));
  const [now, old] = [byLabel(recordings), byLabel(before)];
  return results.runs.map((run) => ({
    ...run,
    reason: run.reason ?? "",
    limits: results.limits[run.limits],
    cost: measured.size > 0 ? measured.get(run.label) : run.modelled_cost,
    recording: now.get(run.label),
    before: old.get(run.label),
  }));
}

function metricsOf(recordings) {
  const names = new Set(recordings.flatMap((recording) => recording.metricNames));
  return [...names].map((name) => ({ name, unit: "" }));
}

export function readReport(data) {
  const recordingsIn = (replay) =>
    (replay?.variants ?? []).map((variant) => readRecording(variant, replay.fps, replay.meshes));
  const recordings = recordingsIn(data.replay);
  const { results } = data;
  const metrics = results?.metrics ?? metricsOf(recordings);
  const runs = results
    ? runsOfResults(results, recordings, recordingsIn(data.before))
    : runsOfReplay(recordings, metrics);
  runs.forEach((run, index) => {
    run.index = index;
  });
  const limited = metrics.findIndex(({ name }) =>
    runs.some((run) => Object.hasOwn(run.limits, name)),
  );
  const isMeasured = measuredCosts(results?.cost ?? []).size > 0;
  return {
    ...data,
    runs,
    metrics,
    axes: results?.axes ?? [],
    leadingMetric: Math.max(limited, 0),
    costRows: results?.cost ?? data.replay?.timing?.rows ?? [],
    costCaption:
      results?.cost_caption ??
      `${isMeasured ? "measured" : "modelled"} ms per simulated second and world`,
  };
}

export function metricCaption({ name, unit }) {
  return unit === "" || name.endsWith(`_${unit}`) ? name : `${name} (${unit})`;
}

export const meanOf = (run, metric) => run.figures[metric]?.[0] ?? Number.NaN;

// Returns the value of the world nearest to the limit, or with no limit the farthest from zero.
export function worstOf(run, metric, name) {
  const [, least, greatest] = run.figures[metric] ?? [];
  if (!Number.isFinite(least)) return Number.NaN;
  const { min, max } = run.limits[name] ?? {};
  if (min === undefined && max === undefined) return -least > greatest ? least : greatest;
  return least - (min ?? -Infinity) < (max ?? Infinity) - greatest ? least : greatest;
}

export function verdictOf(run) {
  if (run.passed === undefined) return { text: "", tone: "faint" };
  if (run.passed) return { text: "✓ pass", tone: "good" };
  return { text: run.status === "ok" ? "✗ fail" : `✗ ${run.status}`, tone: "bad" };
}

// A run that merely passed may be fragile, so only one that was tested further is called best.
export function bestRun({ runs, results }) {
  return (
    runs.find((run) => run.is_winner) ?? runs.find((run) => run.label === results?.recommended)
  );
}

const shellWord = (word) =>
  /^[\w./=:,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export function rerunCommand({ results }, run) {
  const sweep = /^(-|\w+$)/.test(results.path) ? `./${results.path}` : results.path;
  // A tuning's runs belong to no sweep file, so their commands spell out their settings.
  const overrides = [...results.overrides, ...(run.overrides ?? [])].flatMap((assignment) => [
    "--set",
    assignment,
  ]);
  // Either way the results go to a folder of their own, and this page stays.
  const only = run.overrides ? ["--out", "results/rerun"] : ["--only", run.id];
  const flags = [...results.import_flags, ...results.allow.flatMap((code) => ["--allow", code])];
  const words = [
    "steel-sweep",
    sweep,
    ...flags,
    ...overrides,
    ...only,
    "--record",
    "all",
    "--no-cost",
  ];
  return words.map(shellWord).join(" ");
}
