// Runs that have ended, which the browser keeps so that a restart does not wipe them.

const MOST_RUNS = 6;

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

/** Says whether the browser took it. The oldest goes first, but a crash outlasts plain restarts. */
const keepRun = (summary, trace) =>
  withRuns("readwrite", async (summaries, traces) => {
    summaries.put(summary, summary.run);
    traces.put(trace, summary.run);
    const all = await newestFirst(summaries);
    const crashes = all.filter(({ crashed }) => crashed);
    const longest = crashes.reduce((best, it) => (it.ticks > best.ticks ? it : best), crashes[0]);
    const spare = all.filter((it) => it !== crashes[0] && it !== longest);
    for (const { run } of spare.slice(MOST_RUNS - (all.length - spare.length))) {
      for (const store of [summaries, traces]) store.delete(run);
    }
    return true;
  });

const loadRun = (run) => withRuns("readonly", (_, traces) => outcome(traces.get(run)));

/** Links to the tree's kept runs, but for `shown`. */
async function listRuns(tree, shown, heading) {
  const link = ({ run, endedAt, ticks, crashed }) => {
    const end = `${crashed ? "crashed" : "ended"} at ${new Date(endedAt).toLocaleTimeString()}`;
    const text = `${plural(ticks, "tick")}, ${end}`;
    const href = `${addressOf("", { tree, run })}#tick=${ticks}`;
    return Object.assign(element("a", crashed ? "reason" : "", text), { href });
  };
  const kept = (await withRuns("readonly", newestFirst)) ?? [];
  const links = kept.filter((it) => it.tree === tree && it.run !== shown).map(link);
  if (links.length > 0) byId("runs").replaceChildren(element("span", "muted", heading), ...links);
}
