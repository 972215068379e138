// Building elements. Text only ever becomes a text node, so no label can become markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child !== undefined));
  return element;
}

export const button = (text, click, attributes = {}) =>
  make("button", { type: "button", click, ...attributes }, text);

// The Clipboard API is refused to a page in a sandboxed frame, as in a notebook.
export function copyButton(text, title) {
  const copy = (event) => {
    event.stopPropagation();
    const fill = (copying) => {
      copying.clipboardData.setData("text/plain", text);
      copying.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    if (document.execCommand("copy")) event.target.textContent = "Copied";
  };
  return button("Copy", copy, { title });
}

// `onChange` gets the index of the choice.
export function chooser(caption, choices, chosen, onChange) {
  const options = choices.map((choice, index) =>
    make("option", { selected: index === chosen }, String(choice)),
  );
  const change = (event) => onChange(event.target.selectedIndex);
  return make("label", {}, caption, make("select", { change, "aria-label": caption }, options));
}

export function checkbox(caption, onChange) {
  const change = (event) => onChange(event.target.checked);
  return make("label", {}, make("input", { type: "checkbox", change }), caption);
}

export const heading = (title, ...controls) =>
  make(
    "div",
    { class: "heading" },
    make("h2", {}, title),
    make("div", { class: "controls" }, ...controls),
  );

export function swatch(colour) {
  const element = make("span", { class: "swatch" });
  element.style.background = colour;
  return element;
}

export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// What lies between backticks is set as code.
export const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));

export function formatNumber(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e6))
    return Number(value.toPrecision(digits)).toExponential();
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export const countOf = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Returns [min, max] of the finite values. Math.min(...list) overflows the stack on a long list.
export function extent(values) {
  const finite = values.filter(Number.isFinite);
  return [
    finite.reduce((a, b) => Math.min(a, b), Infinity),
    finite.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

// Whether the values span a range that reads better on a log scale.
export function spansDecades(values) {
  const [low, high] = extent(values);
  return low > 0 && high > 30 * low;
}
