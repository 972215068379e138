// What the two Chart.js charts share.
import { formatNumber, make, themeColour } from "./dom.js";

export function axisOptions(title, isLogarithmic = false) {
  const isRound = (value) => /^[125]$/.test(value.toExponential(2).replace(/\.00e.*/, ""));
  const callback = (value) => (isLogarithmic && !isRound(value) ? null : formatNumber(value, 6));
  return {
    type: isLogarithmic ? "logarithmic" : "linear",
    title: { display: true, text: title, color: themeColour("faint") },
    ticks: {
      color: themeColour("faint"),
      callback,
      maxRotation: 0,
      maxTicksLimit: 9,
      includeBounds: false,
    },
    grid: { color: themeColour("line"), borderColor: themeColour("line") },
  };
}

// A dashed rule across the chart, at a value of its `x` or `y` axis.
export function drawRule(chart, axis, value, colour, caption = "") {
  const { ctx: context, chartArea: area } = chart;
  const at = chart.scales[axis].getPixelForValue(value);
  const [from, to] =
    axis === "x"
      ? [
          [at, area.top],
          [at, area.bottom],
        ]
      : [
          [area.left, at],
          [area.right, at],
        ];
  if (
    !(
      from[0] >= area.left - 1 &&
      from[0] <= area.right + 1 &&
      from[1] >= area.top - 1 &&
      from[1] <= area.bottom + 1
    )
  )
    return;
  context.save();
  Object.assign(context, {
    strokeStyle: colour,
    fillStyle: colour,
    lineWidth: 1.5,
    textAlign: "right",
    font: "12px system-ui",
  });
  context.setLineDash(caption ? [6, 4] : []);
  context.stroke(new Path2D(`M${from} L${to}`));
  const place = [0.35 * from[0] + 0.65 * to[0], to[1] + (to[1] < area.top + 16 ? 14 : -5)];
  context.setLineDash([]);
  Object.assign(context, { strokeStyle: themeColour("panel"), lineWidth: 4 }).strokeText(
    caption,
    ...place,
  );
  context.fillText(caption, ...place);
  context.restore();
}

// The distinct bounds that these runs put on a metric.
export function boundsOf(runs, name) {
  const bounds = new Map();
  for (const run of runs) {
    const { min, max } = run.limits[name] ?? {};
    if (min !== undefined) bounds.set(`≥ ${formatNumber(min, 6)}`, min);
    if (max !== undefined) bounds.set(`≤ ${formatNumber(max, 6)}`, max);
  }
  return [...bounds].slice(0, 6).map(([text, value]) => ({ caption: `limit ${text}`, value }));
}

// Returns the chart's box, and a function that makes the chart anew from a configuration.
export function chartBox(description) {
  const canvas = make("canvas", { role: "img", "aria-label": description });
  let chart;
  const redraw = (data, options, overlay) => {
    chart?.destroy();
    const common = { animation: false, parsing: false, maintainAspectRatio: false };
    chart = new Chart(canvas, {
      type: "scatter",
      data,
      options: { ...common, ...options },
      plugins: [{ id: "overlay", afterDatasetsDraw: overlay }],
    });
    return chart;
  };
  return [make("div", { class: "plot" }, canvas), redraw];
}
