// What every panel shares: the selected runs, the time cursor and the theme.

// Okabe and Ito's colours, and a grey.
const PALETTE = [
  "#2b8ccc",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#b8a800",
  "#8a93a0",
];

export class SharedState {
  selected = [];
  time = 0;
  #colours = new Map();
  #listeners = { selection: [], time: [], theme: [] };

  on(change, listener) {
    this.#listeners[change].push(listener);
  }

  announce(change) {
    for (const listener of this.#listeners[change]) listener();
  }

  has(run) {
    return this.#colours.has(run);
  }

  colourOf(run) {
    return this.#colours.get(run);
  }

  // A run keeps its colour while it stays selected. Past the palette's end, the oldest drop out.
  select(runs) {
    this.selected = runs.slice(-PALETTE.length);
    this.#colours = new Map([...this.#colours].filter(([run]) => this.selected.includes(run)));
    for (const run of this.selected.filter((one) => !this.has(one))) {
      const taken = [...this.#colours.values()];
      this.#colours.set(
        run,
        PALETTE.find((colour) => !taken.includes(colour)),
      );
    }
    this.announce("selection");
  }

  toggle(run) {
    this.select(
      this.has(run) ? this.selected.filter((other) => other !== run) : [...this.selected, run],
    );
  }

  // Handles a click on a run. With Ctrl, Command or Shift held, the run's selection is toggled.
  pick(run, event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) this.toggle(run);
    else this.select([run]);
  }

  get recorded() {
    return this.selected.filter((run) => run.recording);
  }

  get duration() {
    return Math.max(0, ...this.recorded.map((run) => run.recording.duration));
  }

  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.duration);
    this.announce("time");
  }
}
