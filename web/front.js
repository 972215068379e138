// The chart of cost against error, with the Pareto front and the limits.
import { axisOptions, boundsOf, chartBox, drawRule } from "./chart.js";
import { byId, chooser, extent, formatNumber, heading, spansDecades, themeColour } from "./dom.js";
import { metricCaption, worstOf } from "./report.js";

// Returns the Pareto front: the runs that no cheaper run beats. The error is |y|, or -y if the
// metric has only a lower limit, or the distance from the middle if it has both limits.
function frontOf(points, name) {
  const errorOf = ({ run, y }) => {
    const { min, max } = run.limits[name] ?? {};
    if (min === undefined) return Math.abs(y);
    return max === undefined ? -y : Math.abs(y - (min + max) / 2);
  };
  const front = [];
  for (const point of [...points].sort((a, b) => a.x - b.x || errorOf(a) - errorOf(b))) {
    if (front.length === 0 || errorOf(point) < errorOf(front.at(-1))) front.push(point);
  }
  return front;
}

function datasetsFor(points, name) {
  const size = points.length > 500 ? 2 : 4.5;
  const dots = (label, data, colour, pointStyle) => ({
    label,
    data,
    pointStyle,
    pointRadius: size,
    pointHoverRadius: 7,
    borderColor: colour,
    backgroundColor: colour,
  });
  const line = {
    showLine: true,
    stepped: "before",
    pointRadius: 0,
    pointHitRadius: 0,
    borderWidth: 1.5,
    order: 1,
  };
  return [
    dots(
      "pass",
      points.filter(({ run }) => run.passed),
      themeColour("good"),
      "circle",
    ),
    {
      ...dots(
        "fail",
        points.filter(({ run }) => !run.passed),
        themeColour("bad"),
        "crossRot",
      ),
      borderWidth: 2,
      pointRadius: 1.3 * size,
    },
    { ...dots("front", frontOf(points, name), themeColour("faint"), "line"), ...line },
  ];
}

function ringSelected(chart, points, state) {
  const context = chart.ctx;
  for (const { run, x, y } of points.filter((point) => state.has(point.run))) {
    context.save();
    Object.assign(context, { strokeStyle: state.colourOf(run), lineWidth: 3 });
    context.beginPath();
    context.arc(
      chart.scales.x.getPixelForValue(x),
      chart.scales.y.getPixelForValue(y),
      10,
      0,
      2 * Math.PI,
    );
    context.stroke();
    context.restore();
  }
}

export function showFront(report, state) {
  const priced = report.runs.filter((run) => run.status === "ok" && run.cost > 0);
  if (new Set(priced.map((run) => run.cost)).size < 2 || report.metrics.length === 0) return;
  const [box, redraw] = chartBox("Cost against error. The table of runs has the same figures.");
  let metric = report.leadingMetric;
  let chart;
  const draw = () => {
    const { name } = report.metrics[metric];
    const points = priced
      .map((run) => ({ run, x: run.cost, y: worstOf(run, metric, name) }))
      .filter(({ y }) => Number.isFinite(y));
    const bounds = boundsOf(priced, name);
    const heights = points.map(({ y }) => y);
    const isLogarithmic = spansDecades(heights);
    const [suggestedMin, suggestedMax] = extent([
      ...heights,
      ...bounds.map(({ value }) => value).filter((value) => value > 0 || !isLogarithmic),
    ]);
    const runAt = ({ datasetIndex, index }) => chart.data.datasets[datasetIndex].data[index].run;
    const options = {
      scales: {
        x: {
          ...axisOptions(report.costCaption, spansDecades(points.map(({ x }) => x))),
          grace: "5%",
        },
        y: {
          ...axisOptions(`${metricCaption(report.metrics[metric])}, worst world`, isLogarithmic),
          suggestedMin,
          suggestedMax,
        },
      },
      onClick: (event, hits) => hits.length > 0 && state.pick(runAt(hits[0]), event.native),
      plugins: {
        legend: {
          align: "end",
          labels: { usePointStyle: true, boxHeight: 7, color: themeColour("faint") },
        },
        tooltip: {
          filter: (item, index) => item.datasetIndex < 2 && index < 6,
          callbacks: { label: ({ raw }) => `${raw.run.label}: ${formatNumber(raw.y)}` },
        },
      },
    };
    chart = redraw({ datasets: datasetsFor(points, name) }, options, (drawn) => {
      for (const { value, caption } of bounds)
        drawRule(drawn, "y", value, themeColour("bad"), caption);
      ringSelected(drawn, points, state);
    });
  };
  const choose = (index) => {
    metric = index;
    draw();
  };
  byId("front").append(
    heading(
      "Cost against error",
      chooser("Error", report.metrics.map(metricCaption), metric, choose),
    ),
    box,
  );
  byId("front").hidden = false;
  state.on("theme", draw);
  state.on("selection", () => chart?.draw());
}
