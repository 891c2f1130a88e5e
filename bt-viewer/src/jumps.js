// Moving the cursor to where something happens.

/** The nodes that jumps and the overview keep to, or null for all. */
const scope = () => (view.pinned ? [view.selected] : view.matches && [...view.matches]);
const scopeName = () =>
  view.pinned ? `“${nodes[view.selected].label}”` : view.matches ? "the matches" : undefined;
const scopeInputs = () => [view.pinned && view.selected, view.rows, view.search, view.revision];

/** A jump to a failure also stops at a crash. */
const alike = (mark) => (mark === FAILURE ? [FAILURE, CRASHED] : [mark]);

const nearest = (found, direction) =>
  direction * found.reduce((best, tick) => Math.min(best, direction * tick), Infinity);

/** The nearest tick, after or before `tick`, at which one of these nodes begins to have `mark`. */
function nearestStart(ids, mark, tick, direction) {
  const first = (mark) =>
    nearest(
      ids.map((id) => lanes[id][mark].start(tick, direction)),
      direction,
    );
  return nearest(alike(mark).map(first), direction);
}

/** The node that began to have `mark` first in this tick: the cause, and not an ancestor. */
function firstToStart(ids, mark) {
  const among = new Set(ids);
  const begins = ({ node, mark }) => among.has(node) && lanes[node][mark].startsAt(view.tick);
  return view.now.events.find((event) => alike(mark).includes(event.mark) && begins(event))?.node;
}

/** Where a jump would go. Infinite if nowhere. */
function findStart(mark, direction) {
  const ids = scope() ?? [...nodes.keys()];
  const tick = nearestStart(ids, mark, view.tick, direction);
  if (Number.isFinite(tick) || view.tick > 0) return tick;

  // The page opens on the first tick, so what happened there has to be reached from there.
  const here = firstToStart(ids, mark);
  return here === undefined || here === view.selected ? tick : 0;
}

function jumpToStart(mark, direction) {
  const tick = findStart(mark, direction);
  if (!Number.isFinite(tick)) {
    const what = `${direction > 0 ? "later" : "earlier"} ${mark === HALTED ? "halt" : "failure"}`;
    const notice = `No ${what} in ${scopeName()}. Press Esc to look in all nodes.`;
    return scope() && update({ notice });
  }
  goTo(tick);
  select(firstToStart(scope() ?? [...nodes.keys()], mark));
}

function jumpToChange(direction) {
  const statuses = lanes[view.selected ?? 0].slice(RUNNING);
  const tick = nearest(
    statuses.map((lane) => lane.change(view.tick, direction)),
    direction,
  );
  if (tick >= 0 && tick < ticks.length) goTo(tick);
}

/** The nearest tick in which the text that is searched for was said. */
const findMention = (direction) => view.search?.ticks.next(view.tick, direction) ?? Infinity;

function jumpToMention(direction) {
  const tick = findMention(direction);
  if (!Number.isFinite(tick)) return;
  goTo(tick);
  selectSpeaker();
}

/** Selects a node that said the text in the cursor's tick, or none if only a note did. */
function selectSpeaker() {
  const speakers = view.search.speakers(view.tick);
  if (speakers.length === 0) update({ selected: null, pinned: false });
  else select(speakers.includes(view.selected) ? view.selected : speakers[0]);
}
