// The top of the page: the answer, and the selected runs with their commands.
import {
  button,
  byId,
  copyButton,
  countOf,
  formatNumber,
  heading,
  make,
  swatch,
  withCode,
} from "./dom.js";
import { bestRun, rerunCommand, verdictOf } from "./report.js";

const card = (title, ...content) =>
  make("div", { class: "panel" }, make("p", { class: "eyebrow" }, title), ...content);
const remark = (text) => make("p", { class: "faint" }, withCode(text));

function gateText({ gate, passed, complete, shard, runs_planned: planned }) {
  if (shard) return `This is shard ${shard.index}/${shard.count}; \`merge\` judges the whole.`;
  if (!complete) return `The sweep of ${countOf(planned, "run")} was interrupted.`;
  return gate === "none"
    ? "There is no gate."
    : `The gate (${gate}) ${passed ? "holds" : "fails"}.`;
}

function verdictCard({ results, runs }) {
  const text = `${results.runs_passed.toLocaleString("en")} of ${countOf(results.runs_finished, "run")} passed`;
  return card(
    "Verdict",
    make("p", { class: `figure ${{ true: "good", false: "bad" }[results.passed] ?? ""}` }, text),
    remark(results.verdict ?? gateText(results)),
    runs.length < results.runs_finished &&
      remark(`This page has ${runs.length}; results.csv has them all.`),
  );
}

function fragileRemark({ fragile }) {
  if (fragile.length === 0) return undefined;
  const others = fragile.length > 1 ? ` and ${fragile.length - 1} more` : "";
  return remark(`Passed, but failed from other starts: ${fragile[0].label}${others}.`);
}

function bestCard(report, state) {
  const { results } = report;
  const best = bestRun(report);
  const title = best?.is_winner ? "Winner" : "Cheapest that holds";
  if (!best) {
    return card(
      title,
      make("p", { class: "figure" }, "None"),
      fragileRemark(results),
      results.runs_passed > 0 &&
        remark("`steel-sweep tune` finds settings that hold from any start."),
    );
  }
  const choose = button(best.overrides?.join(" ") || best.label, () => state.select([best]), {
    class: "plain figure settings",
  });
  return card(
    title,
    choose,
    Number.isFinite(best.cost) && remark(`${formatNumber(best.cost)} ${report.costCaption}`),
    !results.answer && remark("It held from jittered starts, in any contact order."),
    fragileRemark(results),
  );
}

function confirmationCard({ is_confirmed: isConfirmed, confirmation, warning }) {
  return card(
    "On the real engine",
    make(
      "p",
      { class: `figure ${isConfirmed ? "good" : "bad"}` },
      isConfirmed ? "✓ Confirmed" : "Not confirmed",
    ),
    remark(confirmation),
    warning !== "" && make("p", { class: "bad" }, withCode(warning)),
  );
}

function listCard(title, lines) {
  const items = lines.map((line) =>
    make("li", { class: /\[(error|warning): /.test(line) ? "bad" : "" }, withCode(line)),
  );
  const element = card(title, make("ul", { tabindex: 0 }, items));
  element.classList.add("wide");
  return element;
}

export function showAnswer(report, state) {
  const { results, replay } = report;
  byId("title").textContent = report.title;
  document.title = `${report.title} – steel-sweep`;
  const parts = results
    ? [
        `steel-sweep ${results.version}`,
        results.machine,
        ...results.overrides.map((text) => `--set ${text}`),
      ]
    : [replay.script, replay.newton_version && `Newton ${replay.newton_version}`, replay.gpu];
  byId("provenance").textContent = parts.filter(Boolean).join(" · ");
  if (!results) {
    byId("answer").remove();
    return;
  }
  const { notes, insights } = results;
  byId("answer").append(verdictCard(report), bestCard(report, state));
  if (results.answer) byId("answer").append(confirmationCard(results.answer));
  if (notes.length === 0)
    byId("answer").append(
      card(
        "Checks",
        make("p", { class: "figure" }, "Nothing found"),
        remark("In the gains, contacts and model."),
      ),
    );
  else byId("answer").append(listCard("Checks", notes));
  const advice = results.advice.map(({ label, text }) => `${label}: ${text}`);
  if (advice.length > 0) byId("answer").append(listCard("Why it fails", advice));
  if (insights.length > 0) byId("answer").append(listCard("What mattered", insights));
}

// The tuned settings, as the target engine takes them.
export function showLines({ results }) {
  const { lines = [], target } = results?.answer ?? {};
  if (lines.length === 0) return;
  const text = lines.join("\n");
  byId("lines").append(
    heading(`In ${target}`, copyButton(text, "Copy these lines")),
    make("pre", { tabindex: 0 }, make("code", {}, text)),
    remark("`apply.py`, beside this page, builds the whole model with these settings."),
  );
  byId("lines").hidden = false;
}

export function showSelection(report, state) {
  const row = (run) => {
    const { text, tone } = verdictOf(run);
    const code = report.results?.path ? make("code", {}, rerunCommand(report, run)) : undefined;
    return make(
      "div",
      { class: "chosen-run" },
      make("strong", {}, swatch(state.colourOf(run)), run.label),
      make("span", { class: tone }, withCode(run.reason ? `${text}: ${run.reason}` : text)),
      code,
      code && copyButton(code.textContent, "Copy the command that reruns and records it"),
      button("×", () => state.toggle(run), { "aria-label": `Deselect ${run.label}` }),
    );
  };
  state.on("selection", () => byId("selection").replaceChildren(...state.selected.map(row)));
}
