// Unpacking one tick.

function addTo(lists, key, item) {
  if (lists.has(key)) lists.get(key).push(item);
  else lists.set(key, [item]);
}

function listsByNode(pairs) {
  const lists = new Map();
  for (const [node, item] of pairs) addTo(lists, node, item);
  return lists;
}

/** Gives each failure its `reason`, and each stop or result the `decision` that led to it. */
function explainEvents(events, reasons, decisions, number) {
  const [reasonsLeft, decisionsLeft] = [reasons, decisions].map(listsByNode);
  const inForce = new Map();
  for (const event of events) {
    const { node, mark, by } = event;
    if (mark === ENTERED) inForce.delete(node);
    if (mark === FAILURE) event.reason = reasonsLeft.get(node)?.shift();
    if (!isStop(mark) && !isResult(mark)) continue;

    // A decision is listed at the first stop, or at the result if holders have ended by themselves.
    const decider = isStop(mark) ? by : node;
    const left = decisionsLeft.get(decider) ?? [];
    if (!inForce.has(decider) && (isStop(mark) || left[0]?.number < number)) {
      inForce.set(decider, left.shift());
    }
    event.decision = inForce.get(decider);
  }
}

/** All that is known of one tick. */
function readTick(tick) {
  const [, labels, nodeNotes, , windingDown, reasons = [], reported = [], decided = []] =
    ticks[tick];
  const [events, marks, values] = [[], new Map(), new Map()];
  /** Where among the events each node was last entered, and last had a mark. */
  const [enteredAt, markedAt] = [new Map(), new Map()];
  replay(tick, (node, mark, by) => {
    (mark === ENTERED ? enteredAt : markedAt).set(node, events.length);
    events.push({ node, mark, by });
    if (mark !== ENTERED) addTo(marks, node, mark);
  });
  for (const [node, name, value] of reported) {
    values.set(node, (values.get(node) ?? new Map()).set(name, value));
  }
  const decisions = decided.map(([by, number, kind, node]) => [
    by,
    { number, cause: CAUSES[kind], node },
  ]);
  explainEvents(events, reasons, decisions, numbers[tick]);
  return {
    events,
    marks,
    enteredAt,
    markedAt,
    labels: new Map(labels),
    nodeNotes: new Map(nodeNotes),
    reasons: listsByNode(reasons.filter(([, text]) => text !== "")),
    values,
    decisions: new Map(decisions),
    windingDown,
  };
}

/** Must be cleared when the trace changes. */
const recalled = new Map();

/** As `readTick`, for ticks that are looked up again and again. */
function recall(tick) {
  if (recalled.size > 300) recalled.clear();
  if (!recalled.has(tick)) recalled.set(tick, readTick(tick));
  return recalled.get(tick);
}
