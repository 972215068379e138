// A metric over time, for the selected runs. Its cursor is the replay's.
import { axisOptions, boundsOf, chartBox, drawRule } from "./chart.js";
import { byId, chooser, formatNumber, make, themeColour } from "./dom.js";
import { metricCaption } from "./report.js";

function lineOf(recording, name, label, colour, borderDash = []) {
  const data = recording.samples.map((frame, index) => ({
    x: index / recording.fps,
    y: frame?.[name] ?? Number.NaN,
  }));
  return {
    label,
    data,
    borderDash,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 2,
    showLine: true,
    pointRadius: 0,
  };
}

export function showHistory(report, state) {
  byId("history").hidden = report.metrics.length === 0;
  if (report.metrics.length === 0) return;
  const [box, redraw] = chartBox("The metric over time, for the selected runs");
  let metric = report.metrics[report.leadingMetric];
  let chart;
  const draw = () => {
    const datasets = state.recorded.flatMap((run) => [
      lineOf(run.recording, metric.name, run.label, state.colourOf(run)),
      ...(run.before
        ? [lineOf(run.before, metric.name, `${run.label} (old)`, state.colourOf(run), [4, 4])]
        : []),
    ]);
    const options = {
      scales: {
        x: { ...axisOptions("time (s)"), min: 0, max: state.duration || 1 },
        y: axisOptions(metricCaption(metric)),
      },
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: {
          callbacks: { label: (item) => `${item.dataset.label}: ${formatNumber(item.raw.y)}` },
        },
      },
    };
    chart = redraw({ datasets }, options, (drawn) => {
      for (const { value, caption } of boundsOf(state.recorded, metric.name))
        drawRule(drawn, "y", value, themeColour("bad"), caption);
      drawRule(drawn, "x", state.time, themeColour("text"));
    });
  };
  const scrub = (event) =>
    event.buttons === 1 && state.seek(chart.scales.x.getValueForPixel(event.offsetX));
  box.addEventListener("pointerdown", scrub);
  box.addEventListener("pointermove", scrub);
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
  state.on("theme", draw);
  state.on("selection", draw);
  state.on("time", () => chart?.draw());
}
