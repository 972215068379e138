// A metric over time, for the selected runs.
import { boundsOf } from "./chart.js";
import { byId, chooser, make } from "./dom.js";
import { metricCaption } from "./report.js";
import { DASHED, lineOf, timeChart } from "./time_chart.js";

export function showHistory(report, state) {
  byId("history").hidden = report.metrics.length === 0;
  if (report.metrics.length === 0) return;
  let metric = report.metrics[report.leadingMetric];
  const line = (recording, ...look) =>
    lineOf(
      recording,
      recording.samples.map((frame) => frame?.[metric.name] ?? Number.NaN),
      ...look,
    );
  const [box, draw] = timeChart("The metric over time, for the selected runs", state, () => ({
    title: metricCaption(metric),
    lines: state.recorded.flatMap((run) => [
      line(run.recording, run.label, state.colourOf(run)),
      ...(run.before ? [line(run.before, `${run.label} (old)`, state.colourOf(run), DASHED)] : []),
    ]),
    rules: boundsOf(state.recorded, metric.name),
  }));
  const choose = (index) => {
    metric = report.metrics[index];
    draw();
  };
  byId("history").append(
    make(
      "div",
      { class: "controls" },
      chooser("Metric", report.metrics.map(metricCaption), report.leadingMetric, choose),
    ),
    box,
  );
}
