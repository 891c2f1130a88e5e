// The panels along the bottom: the selected node, the tick's events, and the user's notes.

/** How many events are listed unasked. */
const FIRST_EVENTS = 16;

const nodeLink = (id, tick = view.tick) => link(nodes[id].label, tick, id);
const causeLink = (by, tick) => (by === PROGRAM ? "the program" : nodeLink(by, tick));
const muted = (text) => element("p", "muted", text);
const reasonText = (text) => element("span", "reason", text);

function definitions(entries) {
  const list = element("dl");
  for (const [term, ...text] of entries)
    list.append(element("dt", "", term), element("dd", "", ...text));
  return list;
}

/** What led a node to stop its children, as seen from `tick`. */
function explainDecision({ number, cause, node }, tick) {
  const then = tickNumbered(number);
  const kept = numbers[then] === number && !isGap(then);
  const who = node === undefined ? "" : nodeLink(node, kept ? then : tick);
  const words = {
    success: [who, " succeeded"],
    failure: [who, " failed"],
    running: [who, " ran"],
    timeout: ["its time ran out"],
    condition: ["its condition turned false"],
    chose: ["it chose ", who],
  };
  const when = number === numbers[tick] ? "" : ` on tick ${formatCount(number)}`;
  return ["after ", ...words[cause], when];
}

/** Why a node was halted or held in a tick: who did it, and in answer to what. */
function explainStop(id, mark, tick) {
  const { by, decision } = recall(tick).events.findLast((it) => it.node === id && it.mark === mark);
  const parts = [
    "at ",
    link(`tick ${tickNumber(tick)}`, tick, id),
    mark === HELD ? ", for " : ", by ",
    causeLink(by, tick),
  ];
  if (by !== PROGRAM && nodes[by].source !== nodes[by].label) {
    parts.push(" (", element("code", "", nodes[by].source), ")");
  }
  if (decision) parts.push(", ", ...explainDecision(decision, tick));
  return parts;
}

/** The node's reasons for failing in the cursor's tick, and the node that its failure goes back to. */
function factsOfFailure(id) {
  const reasons = view.now.reasons.get(id)?.slice(-FIRST_EVENTS) ?? [];
  const term = (index) => (index === 0 ? "Reason" : "Then");
  const facts = reasons.map((reason, index) => [term(index), reasonText(reason)]);
  const { tick, node, mark, reason } = causeOf(id) ?? { node: id };
  if (node !== id) {
    const what = reason
      ? [": ", reasonText(reason)]
      : [mark === SUCCESS ? " succeeded" : " failed"];
    const when = tick === view.tick ? "" : ` on tick ${tickNumber(tick)}`;
    facts.push(["Cause", nodeLink(node, tick), ...what, valuesAside(node, recall(tick)), when]);
  } else if (reason && reasons.length === 0) facts.push(["Reason", reasonText(reason)]);
  return facts;
}

/** A leaf's values, such as the code of its error. */
function valuesAside(id, { values }) {
  if (hasChildren(id) || !values.has(id)) return "";
  const text = [...values.get(id)].map(([name, value]) => `${name} = ${value}`).join(", ");
  return element("span", "muted", ` (${text})`);
}

/** The node's values in the cursor's tick, or else the last that it had. */
function factsOfValues(id) {
  const tick = valued[id].latest(view.tick);
  if (tick < 0) return [];
  const code = (text) => element("code", "", text);
  const facts = [...recall(tick).values.get(id)].map((pair) => pair.map(code));
  if (tick === view.tick) return facts;
  return [["Last values", link(`tick ${tickNumber(tick)}`, tick, id)], ...facts];
}

/** What the node did and said in the tick at the cursor. */
function factsOfTick(id) {
  const { now, tick } = view;
  const marks = now.marks.get(id) ?? [];
  const words = marks.slice(-FIRST_EVENTS).map((mark) => markWord(mark));
  if (marks.length > words.length) words.unshift("…");
  const isSuspect = suspectsOf(tick).includes(id);
  const nothing = isGap(tick) ? "not recorded" : isSuspect ? "no result" : "not reached";
  const facts = [["This tick", marks.length > 0 ? element("span", "counts", ...words) : nothing]];
  if (isSuspect) facts.push(["Suspect", "The tick may have stopped in this node’s own code."]);

  facts.push(...factsOfFailure(id));
  const length = marks.length > 0 && runLength(id, tick);
  if (length) facts.push([marks.at(-1) > HELD ? "Ran for" : "Running for", length]);
  if (now.labels.has(id)) facts.push(["Label", now.labels.get(id)]);
  if (now.nodeNotes.has(id)) facts.push(["Note", now.nodeNotes.get(id)]);
  facts.push(...factsOfValues(id));
  if (now.decisions.has(id)) {
    facts.push(["Interrupts", ...explainDecision(now.decisions.get(id), tick)]);
  }
  if (marks.includes(HELD)) facts.push(["Stopping", ...explainStop(id, HELD, tick)]);
  return facts;
}

function countsOf(lane) {
  const entered = element("span", "", `${formatCount(lane[ENTERED].count)} entered`);
  const counts = element("span", "counts", entered);
  for (const mark of [SUCCESS, FAILURE, CRASHED, HALTED, RUNNING, HELD]) {
    const { count } = lane[mark];
    if (count > 0) counts.append(markWord(mark, `${formatCount(count)} ${MARKS[mark]}`));
  }
  const range = countedFrom > 1 ? tickRange(countedFrom, numbers.at(-1)) : "Whole run";
  return [gaps.count > 0 ? "Kept ticks" : range, counts];
}

function describeNode(id) {
  const [node, lane] = [nodes[id], lanes[id]];
  const facts = factsOfTick(id);
  const halts = [lane[HALTED].latest(view.tick), lane[HALTED].start(view.tick, 1)];
  const halt = halts.find(Number.isFinite);
  if (halt !== undefined) {
    const term = halt < view.tick ? "Last halted" : halt > view.tick ? "Next halted" : "Halted";
    facts.push([term, ...explainStop(id, HALTED, halt)]);
  }
  facts.push(["Source", element("code", "", node.source)]);
  facts.push(["Written at", element("code", "", node.location)]);
  return [
    element("h2", "", element("span", "symbol", node.symbol), nodeTitle(node)),
    definitions([...facts, countsOf(lane)]),
  ];
}

function describeEvents() {
  const { tick, now } = view;
  if (isGap(tick)) {
    const range = tickRange(numbers[tick], (numbers[tick + 1] ?? lastNumber + 1) - 1);
    const why = "Dropped: they came faster than they could be kept, or their file is damaged.";
    return [element("h2", "", range), muted(why)];
  }
  const { events, windingDown, markedAt } = now;
  const time = times[tick] === null ? "" : `, at ${formatTime(times[tick])}`;
  const title = `Tick ${tickNumber(tick)}${time}${windingDown ? ", winding down" : ""}`;
  const heading = element("h2", "", title);

  // The tree already shows what runs, so this lists what ended, and the leaves that began or hold.
  const entered = new Set();
  const news = events.flatMap((event, index) => {
    const { node, mark } = event;
    if (mark === ENTERED) entered.add(node);
    if (mark === CRASHED && node !== crashOf(tick)) return [];
    // Only a node's last values in a tick are kept.
    const hasValues = markedAt.get(node) === index;
    if (mark > HELD) return { ...event, hasValues, endsOlderRun: !entered.has(node) };
    if (hasChildren(node) || mark === RUNNING) return [];
    return mark === HELD || events[index + 1]?.mark === RUNNING ? event : [];
  });
  if (news.length === 0) return [heading, muted("Nothing began or ended.")];

  const item = ({ node, mark, by, reason, hasValues, endsOlderRun }) => {
    const cause = isStop(mark) ? [mark === HELD ? ", stopping for " : " by ", causeLink(by)] : [];
    const said = reason ? [": ", reasonText(reason)] : [];
    if (hasValues) said.push(valuesAside(node, now));
    const length = endsOlderRun ? ` (${runLength(node, tick, tick - 1)})` : "";
    const aside = element("span", "muted", ...cause, length);
    return element("li", "", markWord(mark), nodeLink(node), ...said, aside);
  };
  const list = element("ol", "", ...news.slice(0, FIRST_EVENTS).map(item));
  if (news.length <= FIRST_EVENTS) return [heading, list];

  const more = element("button", "", `Show ${formatCount(news.length - FIRST_EVENTS)} more`);
  more.addEventListener("click", () => {
    for (const event of news.slice(FIRST_EVENTS)) list.append(item(event));
    list.children[FIRST_EVENTS].querySelector("a").focus();
    more.remove();
  });
  return [heading, list, more];
}

/** Whether each of a tick's notes differs from when its name was last written. */
function changesOf(tick) {
  const byName = (tick) => {
    const values = new Map();
    for (const [name, value] of notesOf(tick)) addTo(values, name, value);
    return values;
  };
  const changes = new Map();
  for (const [name, values] of byName(tick)) {
    const then = noted.get(name).latest(tick - 1);
    const before = then >= 0 ? byName(then).get(name) : [];
    // A name that is written several times in each tick is compared write for write.
    const former = before.length === values.length ? before : [before.at(-1), ...values];
    const differs = (value, index) => tick > 0 && value !== former[index];
    changes.set(name, values.map(differs));
  }
  return notesOf(tick).map(([name]) => changes.get(name).shift());
}

function describeNotes() {
  const changes = changesOf(view.tick);
  const entries = notesOf(view.tick).map(([name, value], index) => [
    element("span", view.search?.findsNamed([name, value]) ? "found" : "", name),
    element("span", changes[index] ? "value changed" : "value", value),
  ]);
  return [
    element("h2", "", "Notes"),
    entries.length > 0 ? definitions(entries) : muted("None on this tick."),
  ];
}

/** Keeps the focus in the panel, if what had it is replaced. */
function refill(panel, children) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  panel.replaceChildren(...children);
  if (!focused || focused === panel) return;
  const same = [...panel.querySelectorAll("a")].find(({ hash }) => hash === focused.hash);
  (same ?? panel).focus({ preventScroll: true });
}

function setUpDetails() {
  const fill = (id, inputs, describe) => whenChanged(inputs, () => refill(byId(id), describe()));
  const hint = () => [
    element("h2", "", "No node selected"),
    muted("Click a node for its source, its counts and why it failed. Press ? for the keys."),
  ];
  fill(
    "node-panel",
    () => [view.now, view.selected],
    () => (view.selected === null ? hint() : describeNode(view.selected)),
  );
  fill("events-panel", () => [view.now], describeEvents);
  fill("notes-panel", () => [view.now, view.search], describeNotes);
  whenChanged(
    () => [noted.size > 0],
    () => (byId("notes-panel").hidden = noted.size === 0),
  );
  whenChanged(
    () => [view.notice],
    () => (byId("notice").textContent = view.notice),
  );
  // A link cannot be clicked while it is being replaced.
  document.querySelector("footer").addEventListener("pointerdown", rest);
}
