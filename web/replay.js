// The replay panel's controls.
import { MARK_COLOURS, SLIPPING_SPEED } from "./contact_marks.js";
import { button, byId, checkbox, chooser, make, swatch } from "./dom.js";
import { showHistory } from "./history.js";
import { Stage } from "./stage.js";

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4];
const MAGNIFICATIONS = [1, 3, 10, 30, 100, 1000];

function showTransport(state) {
  const player = { speed: 1, request: undefined, last: undefined };
  const fps = () => Math.max(1e-3, ...state.recorded.map((run) => run.recording.fps));
  const tick = (now) => {
    const time = state.time + (player.speed * Math.min(now - (player.last ?? now), 250)) / 1000;
    player.last = now;
    player.request = requestAnimationFrame(tick);
    state.seek(state.time >= state.duration ? 0 : time);
  };
  const setPlaying = (isPlaying) => {
    cancelAnimationFrame(player.request);
    Object.assign(player, {
      last: undefined,
      request: isPlaying ? requestAnimationFrame(tick) : undefined,
    });
    play.textContent = isPlaying ? "Pause" : "Play";
  };
  const toggle = () => setPlaying(player.request === undefined);
  const goTo = (frame) => {
    setPlaying(false);
    state.seek(frame / fps());
  };
  const step = (frames) => goTo(Math.round(state.time * fps()) + frames);
  const play = button("Play", toggle, { id: "play", title: "Space" });
  const scrub = make("input", {
    id: "scrub",
    type: "range",
    min: 0,
    step: 1,
    "aria-label": "Frame",
    input: () => goTo(scrub.valueAsNumber),
  });
  const clock = make("span", { id: "clock" });
  byId("transport").append(
    play,
    button("‹", () => step(-1), { "aria-label": "Back a frame", title: "Comma" }),
    button("›", () => step(1), { "aria-label": "Forward a frame", title: "Full stop" }),
    scrub,
    clock,
    chooser(
      "Speed",
      SPEEDS.map((speed) => `${speed}×`),
      SPEEDS.indexOf(1),
      (index) => Object.assign(player, { speed: SPEEDS[index] }),
    ),
  );
  byId("replay").addEventListener("keydown", (event) => {
    const action = { " ": toggle, ",": () => step(-1), ".": () => step(1) }[event.key];
    if (!action || (event.key === " " && !event.target.matches("canvas, #scrub"))) return;
    event.preventDefault();
    action();
  });
  state.on("selection", () => state.seek(state.time));
  state.on("time", () => {
    scrub.max = Math.round(state.duration * fps());
    scrub.value = Math.round(state.time * fps());
    clock.textContent = `${state.time.toFixed(fps() > 100 ? 3 : 2)} / ${state.duration.toFixed(2)} s`;
  });
}

// Contacts are drawn at the bodies' true poses, so they cannot be shown with magnification.
function viewControls(stage, recordings) {
  const apply = (change) => {
    Object.assign(stage, change);
    magnify.querySelector("select").selectedIndex = MAGNIFICATIONS.indexOf(stage.magnification);
    contacts.querySelector("input").checked = stage.showsContacts;
    forces.querySelector("input").checked = stage.showsForces;
    stage.redraw();
  };
  const magnify = chooser(
    "Magnify motion",
    MAGNIFICATIONS.map((factor) => `${factor}×`),
    0,
    (index) =>
      apply({ magnification: MAGNIFICATIONS[index], showsContacts: false, showsForces: false }),
  );
  const contacts = checkbox("Contacts", (isOn) => apply({ showsContacts: isOn, magnification: 1 }));
  const forces = checkbox("Forces and slip", (isOn) =>
    apply({ showsForces: isOn, magnification: 1 }),
  );
  forces.querySelector("input").checked = stage.showsForces;
  const layout = chooser("Layout", ["side by side", "ghost overlay"], 0, (index) =>
    Object.assign(stage, { isOverlaid: index === 1 }).rebuild(),
  );
  const reset = button("Reset view", () => {
    stage.orbit.reset();
    stage.redraw();
  });
  const offered = (control, has) => (recordings.some(has) ? [control] : []);
  return [
    layout,
    magnify,
    ...offered(contacts, (one) => one.contacts),
    ...offered(forces, (one) => one.hasBodyContacts),
    reset,
  ];
}

function showStage(report, state) {
  const help =
    "3D replay. Drag or press the arrows to orbit, with Shift to pan. Once it has the focus, the wheel or + and - zoom.";
  const canvas = make("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": help,
    title: help,
  });
  const captions = make("div", { class: "captions" });
  const context = canvas.getContext("webgl", { antialias: true, preserveDrawingBuffer: true });
  byId("stage").append(context ? canvas : "", captions);
  if (!context) {
    captions.append(
      make(
        "div",
        { class: "notice" },
        "This browser has no WebGL, so there is no 3D view. The rest of the page works.",
      ),
    );
    return;
  }
  const stage = new Stage(canvas, context, captions, state);
  const recordings = report.runs.map((run) => run.recording).filter(Boolean);
  byId("view-controls").append(...viewControls(stage, recordings));
  if (recordings.some((one) => one.hasBodyContacts))
    byId("replay").append(
      make(
        "p",
        { class: "faint" },
        swatch(MARK_COLOURS.force),
        "The contact force on each body, to one scale. ",
        swatch(MARK_COLOURS.slip),
        `Where a body has slipped faster than ${1e3 * SLIPPING_SPEED} mm/s.`,
      ),
    );
  for (const change of ["selection", "theme"]) state.on(change, () => stage.rebuild());
  state.on("time", () => stage.redraw());
}

export function showReplay(report, state) {
  const leftOut = report.recordings_left_out;
  if (!leftOut && !report.runs.some((run) => run.recording)) return;
  byId("replay").hidden = false;
  showStage(report, state);
  showHistory(report, state);
  showTransport(state);
  const note = `To keep this page small, it lacks ${leftOut} of the recordings. "steel-sweep view" on replay.json shows them all.`;
  if (leftOut) byId("replay").append(make("p", { class: "faint" }, note));
}
