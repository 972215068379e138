// The worlds that failed in randomised runs, with their draws.
import { byId, copyButton, countOf, formatNumber, heading, make, withCode } from "./dom.js";
import { rerunCommand } from "./report.js";
import { Table } from "./table.js";

function worldColumns(report, worlds) {
  const names = [...new Set(worlds.flatMap(({ draws }) => Object.keys(draws)))];
  const drawColumn = (name) => ({
    title: name,
    kind: "number",
    key: ({ draws }) => draws[name],
    cell: ({ draws }) => formatNumber(draws[name]),
  });
  // A tuning's worlds come from starts that no sweep file has.
  const replay = ({ run, world }) => {
    if (!report.results.path || run.overrides) return "";
    const command = `${rerunCommand(report, run)} --world ${world}`;
    return copyButton(command, command);
  };
  return [
    { title: "run", kind: "label", cell: ({ run }) => run.label },
    {
      title: "world",
      kind: "number",
      key: ({ world }) => world,
      cell: ({ world }) => String(world),
    },
    {
      title: "why it failed",
      kind: "label",
      key: ({ reason }) => reason,
      cell: ({ reason }) => withCode(reason),
    },
    { title: "command", key: ({ world }) => world, cell: replay },
    ...names.map(drawColumn),
  ];
}

export function showWorlds(report, state) {
  // Of a tuning, only the winner's worlds matter: the other candidates are meant to fail.
  const runs = report.runs.filter(
    (run) => run.worlds?.failed > 0 && (!run.overrides || run.is_winner),
  );
  if (runs.length === 0) return;
  const worlds = runs.flatMap((run) => run.worlds.listed.map((world) => ({ ...world, run })));
  const total = (key) => runs.reduce((sum, run) => sum + run.worlds[key], 0);
  const table = new Table(worldColumns(report, worlds), worlds, state, ({ run }) => run);
  const remarks = [
    worlds.length < total("failed") ? `The first ${worlds.length} are listed.` : "",
    "A draw whose name ends in `.scale` or `.add` is a factor or an offset.",
    "Sort by a draw to see what the failures share. The replay below shows one world of each run; the command records the world in its row.",
  ];
  const title = `Failing worlds: ${total("failed")} of ${total("failed") + total("passed")}, in ${countOf(runs.length, "run")}`;
  byId("worlds").append(
    heading(title),
    ...table.elements,
    make("p", { class: "faint" }, withCode(remarks.join(" "))),
  );
  byId("worlds").hidden = false;
}
