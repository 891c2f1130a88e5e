// Runs that have ended, which the browser keeps so that a restart does not wipe them.

const MOST_RUNS = 6;
/** How a run can end, from best to worst. */
const ENDINGS = ["ended", "cut off", "hung", "crashed"];

const outcome = (request) =>
  new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
  );

/** Gives what `use` makes of the two stores once that is committed, or undefined on a failure. */
async function withRuns(mode, use) {
  let database;
  try {
    const opening = indexedDB.open("pleach");
    opening.onupgradeneeded = () => {
      for (const name of ["summaries", "traces"]) opening.result.createObjectStore(name);
    };
    database = await outcome(opening);
    const transaction = database.transaction(["summaries", "traces"], mode);
    const committed = new Promise((oncomplete, onabort) =>
      Object.assign(transaction, { oncomplete, onabort }),
    );
    const stores = ["summaries", "traces"].map((name) => transaction.objectStore(name));
    return (await Promise.all([use(...stores), committed]))[0];
  } catch {
    return undefined;
  } finally {
    database?.close();
  }
}

const newestFirst = async (summaries) =>
  (await outcome(summaries.getAll())).sort((one, other) => other.endedAt - one.endedAt);

/** Of the runs that ended worst, and of those that ended second worst, the newest and the longest. */
function evidenceAmong(runs) {
  const groups = ENDINGS.slice(1).map((end) => runs.filter((it) => it.end === end));
  const longest = (group) => group.reduce((best, it) => (it.ticks > best.ticks ? it : best));
  const worst = groups.filter((group) => group.length > 0).slice(-2);
  return worst.flatMap((group) => [group[0], longest(group)]);
}

/** Says whether the browser took it. The oldest goes first, unless it is evidence. */
const keepRun = (summary, trace) =>
  withRuns("readwrite", async (summaries, traces) => {
    summaries.put(summary, summary.run);
    traces.put(trace, summary.run);
    const all = await newestFirst(summaries);
    const evidence = evidenceAmong(all);
    const spare = all.filter((it) => !evidence.includes(it));
    for (const { run } of spare.slice(MOST_RUNS - (all.length - spare.length))) {
      for (const store of [summaries, traces]) store.delete(run);
    }
    return true;
  });

const loadRun = (run) => withRuns("readonly", (_, traces) => outcome(traces.get(run)));

/** Links to the tree's kept runs, but for `shown`. */
async function listRuns(tree, shown, heading) {
  const link = ({ run, endedAt, ticks, end }) => {
    const text = `${plural(ticks, "tick")}, ${end} at ${new Date(endedAt).toLocaleTimeString()}`;
    const href = `${addressOf("", { tree, run })}#tick=${ticks}`;
    return Object.assign(element("a", ENDINGS.indexOf(end) > 1 ? "reason" : "", text), { href });
  };
  const kept = (await withRuns("readonly", newestFirst)) ?? [];
  const links = kept.filter((it) => it.tree === tree && it.run !== shown).map(link);
  if (links.length > 0) byId("runs").replaceChildren(element("span", "muted", heading), ...links);
}
