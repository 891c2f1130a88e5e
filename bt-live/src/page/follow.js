// Adding ticks to the viewer as they come.

/** The page forgets its oldest ticks when it has this many, or this much of their text. */
const MOST_TICKS = 100_000;
const MOST_CHARACTERS = 20_000_000;
/** The pixels for a tick at which the timeline stops shrinking to fit, and scrolls. */
const SCROLLING_ZOOM = 10;

const weightOf = (tick) =>
  tick[0].length + (tick.length > 1 ? JSON.stringify(tick.slice(1)).length : 0);
let characters = ticks.reduce((sum, tick) => sum + weightOf(tick), 0);

function follow() {
  if (hasRestarted()) return joinNextRun();
  rest();
  update({ following: true });
  goTo(Infinity, 0);
}

function forgetOldest() {
  let count = Math.floor(ticks.length / 4);
  if (isGap(count)) count++;
  for (const tick of ticks.splice(0, count)) characters -= weightOf(tick);
  for (const list of [numbers, times]) list.splice(0, count);
  for (const stretches of [lanes, trouble, gaps, valued, ...noted.values()].flat(2))
    stretches.forget(count);
  for (const [name, written] of noted) if (written.latest(ticks.length) < 0) noted.delete(name);
  view.search?.forget(count);
  recalled.clear();

  if (view.tick < count && !view.following) {
    const notice = `The page keeps only recent ticks, and has moved on to tick ${tickNumber(0)}.`;
    update({ now: null, notice });
  }
  update({ tick: Math.max(0, view.tick - count), left: view.left - count });
}

function receive(trace) {
  const [wasFitted, last] = [view.zoom <= fittingZoom(), ticks.length - 1];
  characters -= weightOf(ticks[last]);
  extendTrace(trace);
  for (let tick = last; tick < ticks.length; tick++) characters += weightOf(ticks[tick]);
  if (view.tick === last) view.now = null;

  const found = [view.search?.nodes.size, view.search?.onlyNotes].join();
  view.search?.catchUp();
  if (found !== [view.search?.nodes.size, view.search?.onlyNotes].join()) listMatches();
  while (ticks.length > MOST_TICKS || (characters > MOST_CHARACTERS && ticks.length > 8))
    forgetOldest();

  // A reader who has zoomed out to see everything goes on seeing everything.
  const zoom =
    wasFitted && view.following ? (view.zoom > SCROLLING_ZOOM ? SCROLLING_ZOOM : 0) : view.zoom;
  update({ revision: view.revision + 1, now: view.now ?? readTick(view.tick) });
  zoomTo(zoom, 0);
  if (view.following) goTo(Infinity, 0);
}

function describeRun() {
  if (hasRestarted()) {
    const what =
      news.server === server ? "Watching has begun anew" : "The program has started again";
    return [`${what}. Follow to see the new run.`, "halted"];
  }
  const [crash, connection] = [crashOf(ticks.length - 1), describeConnection()];
  if (crash !== undefined || lastOfRun.panicked) {
    const where = crash === undefined ? "outside the tree" : `in ${nodes[crash].label}`;
    const others = otherSuspects(ticks.length - 1);
    return [`Crashed ${where}${others}.${news ? "" : ` ${connection[0]}`}`, "failure"];
  }
  const [hit] = news?.hit ?? [];
  if (!hit || connection[1] === "failure") return connection;
  return [`Paused: ${hitWords({ ...hit, label: nodes[hit.node].label })}`, "halted"];
}

async function keepReceiving() {
  // Of a new run the page wants only to know that it is there.
  const seen = () =>
    hasRestarted() ? { run: news.run, last: 2 ** 53 } : { run, last: lastNumber };
  for await (const answer of answers(seen)) {
    if (answer?.run === run) {
      receive(answer.trace);
      lastOfRun = answer;
    } else if (answer?.remainder?.run === run) receive(answer.remainder.trace);
    showState();
    update();
    if (answer?.run === run && !answer.ended) continue;
    // If the browser cannot keep this run, the reader decides when to leave it.
    const isKept = keepThisRun();
    if (hasRestarted() && view.following && (await isKept)) return joinNextRun();
  }
}

function setUpFollowing() {
  Object.assign(COMMANDS, { begin: follow, last: follow });
  byId("follow").addEventListener("click", () =>
    view.following && !hasRestarted() ? rest() : follow(),
  );
  whenChanged(
    () => [view.following],
    () => (byId("follow").ariaPressed = view.following),
  );
  zoomTo(SCROLLING_ZOOM);
  restorePlace();
  describeState = describeRun;
  showState();
  setInterval(showState, 500);
  setUpBreakpoints();
  keepReceiving();
}

document.title = `${currentTree()} · pleach live`;
if (earlierRun) {
  byId("follow").hidden = true;
  describeState = () => ["This is an earlier run.", "", chosenTree, "Go to the present one"];
  showState();
  listRuns(chosenTree, run, "Other runs:");
} else {
  setUpFollowing();
}
