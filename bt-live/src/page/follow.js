// Adding ticks to the viewer as they come.

/** The page forgets its oldest ticks when it has this many, or this much of their text. */
const MOST_TICKS = 100_000;
const MOST_CHARACTERS = 20_000_000;
/** The pixels for a tick at which the timeline stops shrinking to fit, and scrolls. */
const SCROLLING_ZOOM = 10;

const run = news.run;
const hasRestarted = () => news?.run !== undefined && news.run !== run;
const weightOf = (tick) =>
  tick[0].length + (tick.length > 1 ? JSON.stringify(tick.slice(1)).length : 0);
let characters = ticks.reduce((sum, tick) => sum + weightOf(tick), 0);

function follow() {
  if (hasRestarted()) {
    history.replaceState(null, "", fragment(null, view.selected));
    return location.reload();
  }
  rest();
  update({ following: true });
  goTo(Infinity, 0);
}

function forgetOldest() {
  let count = Math.floor(ticks.length / 4);
  if (isGap(count)) count++;
  for (const tick of ticks.splice(0, count)) characters -= weightOf(tick);
  for (const list of [numbers, times]) list.splice(0, count);
  for (const stretches of [lanes, trouble, gaps, ...noted.values()].flat(2))
    stretches.forget(count);
  for (const [name, written] of noted) if (written.latest(ticks.length) < 0) noted.delete(name);
  view.search?.forget(count);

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
  if (hasRestarted())
    return ["The program has started again. Follow to see the new run.", "halted"];
  const [hit] = news?.hit ?? [];
  if (!hit) return describeConnection();
  const verb = hit.when === "fails" ? "failed" : "started";
  return [`Paused: ${nodes[hit.node].label} ${verb}`, "halted"];
}

async function keepReceiving() {
  // Of a new run the page wants only to know that it is there.
  const seen = () =>
    hasRestarted() ? { run: news.run, last: 2 ** 53 } : { run, last: numbers.at(-1) };
  for await (const answer of answers(seen)) {
    if (hasRestarted() && view.following) return follow();
    if (answer?.run === run) receive(answer.trace);
    showState(...describeRun());
    update();
  }
}

document.title = `${news.tree} · pleach live`;
Object.assign(COMMANDS, { begin: follow, last: follow });
byId("follow").addEventListener("click", () => (view.following ? rest() : follow()));
whenChanged(
  () => [view.following],
  () => (byId("follow").ariaPressed = view.following),
);
zoomTo(SCROLLING_ZOOM);
followAddress(location.hash);
