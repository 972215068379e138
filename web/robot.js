// A robot's joints and its bodies in contact, over time, for the selected runs.
import { byId, checkbox, chooser, extent, formatNumber, heading, make } from "./dom.js";
import { DASHED, lineOf, timeChart } from "./time_chart.js";

// Keeps a chooser of the subjects that the selected runs have. Until the user chooses, it shows the
// one with the greatest `interest`. Returns the chooser, and a function that gives each selected
// run with its subject of the chosen name.
function subjectChooser(caption, state, subjectsOf, interest, onChange) {
  const holder = make("span");
  let [name, wanted] = [];
  state.on("selection", () => {
    const subjects = state.recorded.flatMap((run) => subjectsOf(run.recording));
    const names = [...new Set(subjects.map((subject) => subject.name))];
    const scores = subjects.map(interest);
    name = names.includes(wanted) ? wanted : subjects[scores.indexOf(extent(scores)[1])]?.name;
    name ??= names[0];
    const choose = (index) => {
      name = names[index];
      wanted = name;
      onChange();
    };
    holder.replaceChildren(chooser(caption, names, names.indexOf(name), choose));
  });
  const chosen = () =>
    state.recorded.flatMap((run) =>
      subjectsOf(run.recording)
        .filter((subject) => subject.name === name)
        .map((subject) => ({ run, subject })),
    );
  return [holder, chosen];
}

function rulesAt(values, noun) {
  return [...new Set(values.filter(Number.isFinite))].map((value) => ({
    value,
    caption: `${noun} ${formatNumber(value)}`,
  }));
}

function describeJoint(joint) {
  if (!joint) return "No selected run has a recording of its joints.";
  const [travel, effort] = joint.angular ? ["rad", "N·m"] : ["m", "N"];
  const bound = (value) => (Number.isFinite(value) ? formatNumber(value) : "none");
  return [
    "The solid line is the position, and the dashed one the target.",
    Number.isFinite(joint.lower ?? joint.upper)
      ? `The joint's limits are ${bound(joint.lower)} and ${bound(joint.upper)} ${travel}.`
      : "The joint has no limits.",
    Number.isFinite(joint.effort_limit)
      ? `Its effort limit is ${formatNumber(joint.effort_limit)} ${effort}.`
      : "",
    joint.efforts.some(Number.isFinite)
      ? ""
      : "An actuator moves it besides its drive, so its effort is not shown.",
  ].join(" ");
}

// Returns a function that makes the line of a subject's values, in its run's colour.
const linesIn = (state) => (run, values, suffix, dash) =>
  lineOf(run.recording, values, run.label + suffix, state.colourOf(run), dash);

export function showJoints(report, state) {
  if (!report.runs.some((run) => run.recording?.hasJoints)) return;
  const line = linesIn(state);
  const remark = make("p", { class: "faint" });
  let fitsRules = false;
  const draw = () => {
    drawPosition();
    drawEffort();
  };
  // The joint that is farthest from its target at some time, or else the one that moves most.
  const strays = ({ positions, targets }) =>
    extent(
      positions.map((q, frame) =>
        Math.abs(q - (Number.isNaN(targets[frame]) ? positions[0] : targets[frame])),
      ),
    )[1];
  const [select, chosen] = subjectChooser("Joint", state, (one) => one.joints(), strays, draw);
  const isAngular = () => chosen()[0]?.subject.angular ?? true;
  const [position, drawPosition] = timeChart("The joint's position and target", state, () => {
    remark.textContent = describeJoint(chosen()[0]?.subject);
    return {
      title: `position (${isAngular() ? "rad" : "m"})`,
      lines: chosen().flatMap(({ run, subject }) => [
        line(run, subject.positions, ""),
        line(run, subject.targets, " (target)", DASHED),
      ]),
      rules: rulesAt(
        chosen().flatMap(({ subject }) => [subject.lower, subject.upper]),
        "limit",
      ),
      fitsRules,
    };
  });
  const [effort, drawEffort] = timeChart("The effort of the joint's drive", state, () => ({
    title: isAngular() ? "torque (N·m)" : "force (N)",
    lines: chosen().map(({ run, subject }) => line(run, subject.efforts, "")),
    rules: rulesAt(
      chosen().flatMap(({ subject: { effort_limit: most } }) => (most ? [-most, most] : [])),
      "effort limit",
    ),
    fitsRules,
  }));
  const fit = checkbox("Zoom out to the limits", (isOn) => {
    fitsRules = isOn;
    draw();
  });
  byId("joints").append(
    heading("Joints", select, fit),
    make("div", { class: "charts" }, position, effort),
    remark,
  );
  byId("joints").hidden = false;
}

export function showBodyContacts(report, state) {
  if (!report.runs.some((run) => run.recording?.hasBodyContacts)) return;
  const line = linesIn(state);
  const draw = () => {
    drawForce();
    drawSlip();
  };
  const slides = ({ speeds }) => speeds.reduce((sum, speed) => sum + Math.max(speed, 0), 0);
  const [select, chosen] = subjectChooser("Body", state, (one) => one.bodyContacts(), slides, draw);
  const [force, drawForce] = timeChart("The contact force on the body", state, () => ({
    title: "contact force (N)",
    lines: chosen().map(({ run, subject }) =>
      line(
        run,
        subject.forces.map((vector) => Math.hypot(...vector)),
        "",
      ),
    ),
  }));
  const [slip, drawSlip] = timeChart("The speed at which the body slips", state, () => ({
    title: "slip (mm/s)",
    lines: chosen().map(({ run, subject }) => ({
      ...line(
        run,
        subject.speeds.map((speed) => (speed < 0 ? Number.NaN : 1e3 * speed)),
        "",
      ),
      pointRadius: 1.5,
    })),
  }));
  const remark =
    "The force is the sum over all that touches the body. The slip has gaps while the body touches nothing. Both are taken at each frame, so a short impact may fall between two.";
  byId("body-contacts").append(
    heading("Contact forces and slip", select),
    make("div", { class: "charts" }, force, slip),
    make("p", { class: "faint" }, remark),
  );
  byId("body-contacts").hidden = false;
}
