// Moving the cursor to where something happens.

/** The nodes that jumps and the overview keep to, or null for all. */
const scope = () => (view.pinned ? [view.selected] : view.matches && [...view.matches]);
const scopeInputs = () => [view.pinned && view.selected, view.rows, view.search, view.revision];

const nearest = (found, direction) =>
  direction * found.reduce((best, tick) => Math.min(best, direction * tick), Infinity);

/** The nearest tick, after or before `tick`, at which one of these nodes begins to have `mark`. */
function nearestStart(ids, mark, tick, direction) {
  return nearest(
    ids.map((id) => lanes[id][mark].start(tick, direction)),
    direction,
  );
}

/** The node that began to have `mark` first in this tick: the cause, and not an ancestor. */
function firstToStart(ids, mark) {
  const starters = new Set(ids.filter((id) => lanes[id][mark].startsAt(view.tick)));
  return view.now.events.find((event) => event.mark === mark && starters.has(event.node))?.node;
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
  if (!Number.isFinite(tick)) return;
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

/** The nearest tick from which the text that is searched for was said. */
const findMention = (direction) => view.search?.ticks.start(view.tick, direction) ?? Infinity;

function jumpToMention(direction) {
  const tick = findMention(direction);
  if (Number.isFinite(tick)) goTo(tick);
}
