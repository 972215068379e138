// Draws the heat map.
import { extent, formatNumber, spansDecades, themeColour } from "./dom.js";

const MARGIN = { left: 84, right: 70, top: 6, bottom: 44 };

// From dark blue through teal to yellow, always rising in lightness.
const RAMP = [
  [38, 44, 104],
  [40, 104, 150],
  [48, 160, 150],
  [150, 205, 110],
  [250, 232, 100],
];

function rampColour(share) {
  const place = Math.min(Math.max(share, 0), 0.9999) * (RAMP.length - 1);
  const [low, high] = RAMP.slice(Math.floor(place));
  return `rgb(${low.map((part, index) => Math.round(part + (high[index] - part) * (place % 1)))})`;
}

// Returns a scale that maps the least value to 0 and the greatest to 1.
function scaleFor(values) {
  const [low, high] = extent(values);
  const bend = spansDecades(values) ? Math.log : (value) => value;
  return {
    low,
    high,
    // Values that are shown with the same digits get one colour.
    share: (value) =>
      formatNumber(high) !== formatNumber(low)
        ? (bend(value) - bend(low)) / (bend(high) - bend(low))
        : 0.5,
  };
}

// Row 0 is at the bottom.
export function layOut(canvas, grid) {
  const width = (canvas.clientWidth - MARGIN.left - MARGIN.right) / grid.across.values.length;
  const height = (canvas.clientHeight - MARGIN.top - MARGIN.bottom) / grid.up.values.length;
  const floor = canvas.clientHeight - MARGIN.bottom;
  return {
    width,
    height,
    floor,
    corner: ({ column, row }) => [MARGIN.left + column * width, floor - (row + 1) * height],
    cellAt: (x, y) => ({
      column: Math.floor((x - MARGIN.left) / width),
      row: Math.floor((floor - y) / height),
    }),
  };
}

// A failed run has one stroke across it, and one whose status is not `ok` has two and no colour.
function paintCell(context, cell, layout, scale) {
  const { width, height } = layout;
  const [x, y] = layout.corner(cell);
  const share = scale.share(cell.value);
  const hasValue = Number.isFinite(share) && Number.isFinite(cell.value);
  const seam = Math.min(width, height) > 8 ? 1 : -0.3;
  context.fillStyle = hasValue ? rampColour(share) : context.blank;
  context.fillRect(x, y, width - seam, height - seam);
  const ink = hasValue ? (share > 0.55 ? "#10151c" : "#ffffff") : context.alarm;
  const hasText = hasValue && width > 46 && height > 20;
  if (!cell.run.passed) {
    const size = Math.min(width, height, 22) * (hasText ? 0.4 : 0.6);
    const [left, top] = hasText
      ? [x + 4, y + 4]
      : [x + (width - size) / 2, y + (height - size) / 2];
    const second = cell.run.status === "ok" ? "" : `M${left},${top} l${size},${size}`;
    Object.assign(context, { strokeStyle: ink, lineWidth: Math.min(size / 4, 1.8) });
    context.stroke(new Path2D(`M${left},${top + size} l${size},${-size} ${second}`));
  }
  context.fillStyle = ink;
  if (hasText) context.fillText(formatNumber(cell.value), x + width / 2, y + height / 2, width - 6);
}

// Draws each edge between a cell whose step is within the explicit limit and one whose step is not.
function paintBoundary(context, grid, layout) {
  const path = new Path2D();
  for (const cell of grid.cells) {
    const [x, y] = layout.corner(cell);
    const differs = (other) => other && (other.run.step_ratio - 1) * (cell.run.step_ratio - 1) < 0;
    if (differs(grid.at(cell.column + 1, cell.row)))
      path.addPath(new Path2D(`M${x + layout.width},${y} v${layout.height}`));
    if (differs(grid.at(cell.column, cell.row + 1)))
      path.addPath(new Path2D(`M${x},${y} h${layout.width}`));
  }
  for (const [strokeStyle, lineWidth] of [
    ["#ffffff", 5],
    ["#c8326e", 3],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth, lineCap: "round" });
    context.stroke(path);
  }
}

export const levelText = (value) =>
  typeof value === "number" ? formatNumber(value, 4) : String(value ?? "none");

function paintAxes(context, { across, up }, layout) {
  context.fillStyle = themeColour("faint");
  const everyColumn = Math.ceil(52 / layout.width);
  across.values.forEach((value, column) => {
    const x = MARGIN.left + (column + 0.5) * layout.width;
    if (column % everyColumn === 0)
      context.fillText(levelText(value), x, layout.floor + 12, everyColumn * layout.width - 4);
  });
  context.fillText(
    across.name,
    MARGIN.left + (across.values.length * layout.width) / 2,
    layout.floor + 33,
  );
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText(up.name, -layout.floor / 2, 8);
  context.restore();
  context.textAlign = "right";
  up.values.forEach((value, row) => {
    const y = layout.floor - (row + 0.5) * layout.height;
    if (row % Math.ceil(18 / layout.height) === 0)
      context.fillText(levelText(value), MARGIN.left - 6, y, MARGIN.left - 24);
  });
}

function paintKey(context, left, floor, scale) {
  for (let y = MARGIN.top; y < floor; y++) {
    context.fillStyle = rampColour((floor - y) / (floor - MARGIN.top));
    context.fillRect(left, y, 10, 1.5);
  }
  Object.assign(context, { fillStyle: themeColour("faint"), textAlign: "left" });
  context.fillText(formatNumber(scale.high), left + 14, MARGIN.top + 6, 46);
  context.fillText(formatNumber(scale.low), left + 14, floor - 6, 46);
}

// `outlines` are [cell, colour] pairs.
export function paintMap(canvas, grid, outlines) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, {
    font: "12px system-ui",
    textAlign: "center",
    textBaseline: "middle",
    blank: themeColour("line"),
    alarm: themeColour("bad"),
  });
  const layout = layOut(canvas, grid);
  const scale = scaleFor(grid.cells.map(({ value }) => value));
  for (const cell of grid.cells) paintCell(context, cell, layout, scale);
  paintBoundary(context, grid, layout);
  for (const [cell, colour] of outlines) {
    for (const [strokeStyle, lineWidth] of [
      [themeColour("panel"), 6],
      [colour, 3],
    ]) {
      Object.assign(context, { strokeStyle, lineWidth });
      context.strokeRect(...layout.corner(cell), layout.width - 1, layout.height - 1);
    }
  }
  paintAxes(context, grid, layout);
  paintKey(context, canvas.clientWidth - MARGIN.right + 10, layout.floor, scale);
}
