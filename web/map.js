// A heat map over any two of the sweep's axes.
import { byId, chooser, formatNumber, heading, make, themeColour } from "./dom.js";
import { layOut, levelText, paintMap } from "./map_paint.js";
import { meanOf, metricCaption, verdictOf } from "./report.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// A cell that several runs share shows the best: a passing run first, then the smallest |value|.
function gridOf(report, { across, up, metric, fixed }) {
  const cells = new Map();
  const rank = ({ run, value }) => [
    !run.passed,
    Number.isFinite(value) ? Math.abs(value) : Infinity,
  ];
  for (const run of report.runs) {
    if ([...fixed].some(([axis, level]) => run.levels[axis] !== level)) continue;
    const cell = {
      run,
      column: run.levels[across],
      row: run.levels[up],
      value: run.status === "ok" ? meanOf(run, metric) : Number.NaN,
    };
    const key = `${cell.column},${cell.row}`;
    const [own, other] = [rank(cell), rank(cells.get(key) ?? cell)];
    if (!cells.has(key) || own[0] < other[0] || (own[0] === other[0] && own[1] < other[1]))
      cells.set(key, cell);
  }
  return {
    across: report.axes[across],
    up: report.axes[up],
    cells: [...cells.values()],
    at: (column, row) => cells.get(`${column},${row}`),
  };
}

class HeatMap {
  canvas = make("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "Heat map. Arrows move, and Enter selects.",
  });
  controls = make("div", { class: "controls" });
  readout = make("p", { class: "faint", "aria-live": "polite" });
  cursor = { column: 0, row: 0 };

  constructor(report, state) {
    Object.assign(this, { report, state });
    const [across, up] = [...report.axes.keys()].sort(
      (a, b) => report.axes[b].values.length - report.axes[a].values.length,
    );
    this.choice = { across, up, metric: report.leadingMetric, fixed: new Map() };
    // Show a slice only if the runs fill most of the grid, or else the slice would be nearly empty.
    const gridSize = report.axes.reduce((size, axis) => size * axis.values.length, 1);
    for (const axis of report.axes.keys()) {
      if (report.runs.length > gridSize / 2 && axis !== across && axis !== up)
        this.choice.fixed.set(axis, 0);
    }
    const cellUnder = (event) =>
      layOut(this.canvas, this.grid).cellAt(event.offsetX, event.offsetY);
    this.canvas.addEventListener("pointermove", (event) => this.describe(cellUnder(event)));
    this.canvas.addEventListener("pointerleave", () => this.describe({}));
    this.canvas.addEventListener("click", (event) => this.choose(cellUnder(event), event));
    this.canvas.addEventListener("keydown", (event) => this.press(event));
    for (const name of ["focus", "blur"]) this.canvas.addEventListener(name, () => this.paint());
    this.rebuild();
  }

  // The slice goes through the run that was selected last.
  follow() {
    const run = this.state.selected.at(-1);
    const { fixed } = this.choice;
    if (run && [...fixed].some(([axis, level]) => run.levels[axis] !== level)) {
      for (const axis of fixed.keys()) fixed.set(axis, run.levels[axis]);
      this.rebuild();
    }
    this.paint();
  }

  // Choosing the axis that the map's other side already shows swaps the two.
  setAxis(side, otherSide, axis) {
    if (this.choice[otherSide] === axis) this.choice[otherSide] = this.choice[side];
    this.choice[side] = axis;
    this.choice.fixed.delete(axis);
  }

  rebuild() {
    const { report, choice } = this;
    const names = report.axes.map(({ name }) => name);
    const then = (change) => (index) => {
      const place = [...this.controls.querySelectorAll("select")].indexOf(document.activeElement);
      change(index);
      this.rebuild();
      this.paint();
      this.controls.querySelectorAll("select")[place]?.focus();
    };
    const fixer = (axis) => {
      const fix = (index) =>
        index === 0 ? choice.fixed.delete(axis) : choice.fixed.set(axis, index - 1);
      return chooser(
        names[axis],
        ["best of all", ...report.axes[axis].values.map(levelText)],
        (choice.fixed.get(axis) ?? -1) + 1,
        then(fix),
      );
    };
    this.controls.replaceChildren(
      chooser(
        "Colour",
        report.metrics.map(metricCaption),
        choice.metric,
        then((index) => Object.assign(choice, { metric: index })),
      ),
      chooser(
        "Across",
        names,
        choice.across,
        then((index) => this.setAxis("across", "up", index)),
      ),
      chooser(
        "Up",
        names,
        choice.up,
        then((index) => this.setAxis("up", "across", index)),
      ),
      ...[...names.keys()]
        .filter((axis) => axis !== choice.across && axis !== choice.up)
        .map(fixer),
    );
    this.grid = gridOf(report, choice);
    this.cursor = { column: 0, row: 0 };
    this.describe({});
  }

  paint() {
    const { across, up } = this.choice;
    const isInSlice = (run) =>
      [...this.choice.fixed].every(([axis, level]) => run.levels[axis] === level);
    const outlines = this.state.selected
      .filter(isInSlice)
      .map((run) => [
        { column: run.levels[across], row: run.levels[up] },
        this.state.colourOf(run),
      ]);
    if (this.canvas.matches(":focus-visible")) outlines.push([this.cursor, themeColour("text")]);
    paintMap(this.canvas, this.grid, outlines);
  }

  describe({ column, row }) {
    const cell = this.grid.at(column, row);
    const ratios = this.grid.cells.map(({ run }) => run.step_ratio);
    const hasBoundary = ratios.some((ratio) => ratio > 1) && ratios.some((ratio) => ratio < 1);
    const key = `╱ fails a limit. ╳ diverged, overflowed or invalid.${hasBoundary ? " Past the pink line, ω_n·Δt is too large for an explicit drive." : ""}`;
    this.readout.textContent = cell
      ? `${cell.run.label}: ${formatNumber(cell.value)} ${verdictOf(cell.run).text}`
      : key;
  }

  choose({ column, row }, event) {
    const cell = this.grid.at(column, row);
    if (cell) this.state.pick(cell.run, event);
  }

  press(event) {
    if (event.key === "Enter" || event.key === " ") this.choose(this.cursor, event);
    else if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [right, up] = ARROWS[event.key] ?? [0, 0];
    const within = (place, axis) => Math.min(Math.max(place, 0), axis.values.length - 1);
    this.cursor = {
      column: within(this.cursor.column + right, this.grid.across),
      row: within(this.cursor.row + up, this.grid.up),
    };
    this.describe(this.cursor);
    this.paint();
  }
}

export function showMap(report, state) {
  if (report.axes.length < 2 || report.metrics.length === 0) return;
  const map = new HeatMap(report, state);
  byId("map").append(
    heading("Heat map"),
    map.controls,
    make("div", { class: "plot" }, map.canvas),
    map.readout,
  );
  byId("map").hidden = false;
  new ResizeObserver(() => map.paint()).observe(map.canvas);
  state.on("theme", () => map.paint());
  state.on("selection", () => map.follow());
}
