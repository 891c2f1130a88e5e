// Going on with the next run. That takes a new page, since the tree may have been edited.

const run = earlierRun ? query.get("run") : news.run;
const { server, identities } = news ?? {};
const hasRestarted = () => news?.run !== undefined && news.run !== run;
/** The latest answer that was about this run. */
let lastOfRun = news;

/** What the page has of this run, in the form in which it is given a trace. */
function wholeTrace() {
  const kept = [...ticks.keys()].filter((tick) => !isGap(tick));
  const stretches = [];
  for (const tick of kept) {
    if (tick === 0 || isGap(tick - 1)) stretches.push([numbers[tick], 0]);
    stretches.at(-1)[1]++;
  }
  const each = (list) => kept.map((tick) => list[tick]);
  return { name: treeName, nodes, stretches, ticks: each(ticks), times: each(times) };
}

/** The latest attempt to keep this run, and what it knew. */
let keeping = {};

/** One of `ENDINGS`. A program that is killed or aborts has no time to say so. */
function endOfThisRun() {
  if (lastOfRun.panicked || crashOf(ticks.length - 1) !== undefined) return "crashed";
  if (lastOfRun.ended || news?.server === server) return "ended";
  return lastOfRun.silence?.stuck_in.length > 0 ? "hung" : "cut off";
}

function keepThisRun() {
  const summary = { run, tree: currentTree(), ticks: lastNumber, end: endOfThisRun() };
  if (keeping.key !== JSON.stringify(summary)) {
    const isKept = keepRun({ ...summary, endedAt: Date.now() }, wholeTrace());
    keeping = { key: JSON.stringify(summary), isKept };
  }
  return keeping.isKept;
}

async function joinNextRun() {
  await keepThisRun();
  history.replaceState(addressState(), "", addressOf("", { tree: chosenTree }));
  isAddressFinal = true;
  location.reload();
}

/** The node that fits the most exact part of an identity, as in `identity.rs`. */
function nodeOf(identity) {
  const found = (part) => identities.findIndex((it) => it.split(".").includes(part));
  return identity
    .split(".")
    .map(found)
    .find((id) => id >= 0);
}

/** After a reload, the address may be of another run, whose ticks and ids mean nothing here. */
function restorePlace() {
  const before = history.state;
  addressState = () => ({
    server,
    run,
    identity: identities[view.selected],
    label: nodes[view.selected]?.label,
  });
  if (!before || before.run === run) {
    listRuns(news.tree, run, "Earlier runs:");
    return followAddress(location.hash);
  }
  const what = before.server === server ? "Watching began anew." : "The program started again.";
  listRuns(news.tree, run, `${what} Earlier runs:`);
  const id = before.identity === undefined ? null : nodeOf(before.identity);
  followAddress(fragment(null, id ?? null));
  if (id === undefined) {
    update({ notice: `“${before.label}” was selected, but cannot be found in this run’s tree.` });
  }
}
