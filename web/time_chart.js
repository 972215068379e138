// A chart of values over time, whose cursor is the replay's.
import { axisOptions, chartBox, drawRule } from "./chart.js";
import { formatNumber, themeColour } from "./dom.js";

export const DASHED = [4, 4];

// `values` has a number for each frame of the recording.
export function lineOf(recording, values, label, colour, borderDash = []) {
  return {
    label,
    data: values.map((y, frame) => ({ x: frame / recording.fps, y })),
    borderDash,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: borderDash.length > 0 ? 1.5 : 2,
    showLine: true,
    pointRadius: 0,
  };
}

// `describe` gives the y axis's `title`, the `lines`, the `rules` as {value, caption}, and whether
// the axis `fitsRules`. Returns the chart's box, and a function that draws it again.
export function timeChart(description, state, describe) {
  const [box, redraw] = chartBox(description);
  let chart;
  const draw = () => {
    const { title, lines, rules = [], fitsRules = false } = describe();
    const kept = fitsRules ? rules.map(({ value }) => value) : [];
    const range = kept.length > 0 && {
      suggestedMin: Math.min(...kept),
      suggestedMax: Math.max(...kept),
      grace: "4%",
    };
    const options = {
      scales: {
        x: { ...axisOptions("time (s)"), min: 0, max: state.duration || 1 },
        y: { ...axisOptions(title), ...range },
      },
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: {
          callbacks: { label: (item) => `${item.dataset.label}: ${formatNumber(item.raw.y)}` },
        },
      },
    };
    chart = redraw({ datasets: lines }, options, (drawn) => {
      for (const { value, caption } of rules)
        drawRule(drawn, "y", value, themeColour("bad"), caption);
      drawRule(drawn, "x", state.time, themeColour("text"));
    });
  };
  const scrub = (event) =>
    event.buttons === 1 && state.seek(chart.scales.x.getValueForPixel(event.offsetX));
  box.addEventListener("pointerdown", scrub);
  box.addEventListener("pointermove", scrub);
  state.on("theme", draw);
  state.on("selection", draw);
  state.on("time", () => chart?.draw());
  return [box, draw];
}
