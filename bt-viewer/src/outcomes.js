// What the events mean, as seen from the cursor: what runs, what has ended, and what made it fail.

const DECIDED = { timeout: "its time ran out", condition: "its condition no longer held" };

/** The last event before `index` in a tick that `fits`, as a tick and an index. */
function eventBefore({ tick, index = Infinity }, fits) {
  const found = recall(tick).events.findLastIndex((event, at) => at < index && fits(event));
  return found < 0 ? undefined : { tick, index: found };
}

const eventAt = ({ tick, index }) => recall(tick).events[index];

/** The latest result of a node before an event, which may be in an earlier tick. */
function resultBefore(place, id) {
  const fits = ({ node, mark }) => node === id && isResult(mark);
  const tick = Math.max(
    ...[SUCCESS, FAILURE].map((mark) => lanes[id][mark].latest(place.tick - 1)),
  );
  const isKnown = tick > gaps.latest(place.tick) && tick >= 0;
  return eventBefore(place, fits) ?? (isKnown ? eventBefore({ tick }, fits) : undefined);
}

/** The result that this one was passed up from, if it was. `LastFailure` has the same rules. */
function sourceOf(place) {
  const { node, mark, reason, decision } = eventAt(place);
  const { kind } = nodes[node];
  if (reason || decision?.cause in DECIDED) return undefined;
  if (kind === "Finally") return resultBefore(place, node + 1);
  if (decision?.cause === "success" || decision?.cause === "failure") {
    const tick = tickNumbered(decision.number);
    if (numbers[tick] !== decision.number) return undefined;
    const before = tick === place.tick ? place : { tick };
    return eventBefore(before, (event) => event.node === decision.node && isResult(event.mark));
  }
  const before = eventBefore(place, (event) => isResult(event.mark));
  const child = before && eventAt(before);
  // What a `Child` stands for lies under the `use`.
  const isSource = child && (nodes[child.node].parent === node || kind === "Child");
  return isSource && (child.mark === mark || kind === "Invert") ? before : undefined;
}

/** What a node's last failure in the cursor's tick goes back to. */
function causeOf(id) {
  let place = eventBefore(view, ({ node, mark }) => node === id && mark === FAILURE);
  if (!place) return undefined;
  for (let source; (source = sourceOf(place));) place = source;
  const { node, mark, reason, decision } = eventAt(place);
  return { tick: place.tick, node, mark, reason: reason || DECIDED[decision?.cause] };
}

/** The nodes whose entry begins a run that a node is part of. */
function* starters(id) {
  for (const above of [id, ...ancestors(id)]) {
    yield above;
    // Each lap begins with the first child.
    if (above !== id && nodes[above].kind === "Loop") yield above + 1;
  }
}

/** How and when a node last ended, unless that was in an earlier run of a node above it. */
function lastResult(id) {
  const tick = Math.max(
    ...[SUCCESS, FAILURE, HALTED].map((mark) => lanes[id][mark].latest(view.tick)),
  );
  if (tick < 0 || tick < gaps.latest(view.tick)) return undefined;
  const above = [...starters(id)];
  if (above.some((starter) => lanes[starter][ENTERED].latest(view.tick) > tick)) return undefined;

  const { marks, enteredAt, markedAt } = recall(tick);
  if (above.some((starter) => enteredAt.get(starter) > markedAt.get(id))) return undefined;
  return { tick, mark: marks.get(id).at(-1) };
}

/** The worst event below a folded node in the cursor's tick, if any is a failure or a halt. */
function hiddenTrouble(id) {
  if (!view.collapsed.has(id)) return undefined;
  let worst;
  for (const event of view.now.events) {
    const isWorse = isTrouble(event.mark) && event.mark > (worst?.mark ?? ENTERED);
    if (isWorse && isBelow(event.node, id)) worst = event;
  }
  return worst;
}

/** The deepest nodes that are running at the end of the cursor's tick. */
function runningLeaves() {
  const runs = ([, marks]) => marks.at(-1) === RUNNING || marks.at(-1) === HELD;
  const ids = [...view.now.marks].filter(runs).map(([id]) => id);
  ids.sort((one, other) => one - other);
  return ids.filter((id, index) => !isBelow(ids[index + 1], id));
}
