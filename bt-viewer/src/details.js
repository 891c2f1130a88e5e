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
  const { events, decisions } = readTick(tick);
  const { by } = events.findLast((event) => event.node === id && event.mark === mark);
  const parts = [
    "at ",
    link(`tick ${tickNumber(tick)}`, tick, id),
    mark === HELD ? ", for " : ", by ",
    causeLink(by, tick),
  ];
  if (by !== PROGRAM && nodes[by].source !== nodes[by].label) {
    parts.push(" (", element("code", "", nodes[by].source), ")");
  }
  if (decisions.has(by)) parts.push(", ", ...explainDecision(decisions.get(by), tick));
  return parts;
}

/** What the node did and said in the tick at the cursor. */
function factsOfTick(id) {
  const { now, tick } = view;
  const marks = now.marks.get(id) ?? [];
  const words = marks.slice(-FIRST_EVENTS).map((mark) => markWord(mark));
  if (marks.length > words.length) words.unshift("…");
  const nothing = isGap(tick) ? "not recorded" : "not reached";
  const facts = [["This tick", marks.length > 0 ? element("span", "counts", ...words) : nothing]];

  if (now.reasons.has(id)) facts.push(["Reason", reasonText(now.reasons.get(id))]);
  const below = [...now.reasons].findLast(([node]) => isBelow(node, id));
  if (below && marks.includes(FAILURE)) {
    facts.push(["Last reason below", nodeLink(below[0]), ": ", reasonText(below[1])]);
  }
  const length = marks.length > 0 && runLength(id, tick);
  if (length) facts.push([marks.at(-1) > HELD ? "Ran for" : "Running for", length]);
  if (now.labels.has(id)) facts.push(["Label", now.labels.get(id)]);
  if (now.nodeNotes.has(id)) facts.push(["Note", now.nodeNotes.get(id)]);
  for (const [name, value] of now.values.get(id) ?? []) {
    facts.push([element("code", "", name), element("code", "", value)]);
  }
  if (now.decisions.has(id)) {
    facts.push(["Interrupts", ...explainDecision(now.decisions.get(id), tick)]);
  }
  if (marks.includes(HELD)) facts.push(["Stopping", ...explainStop(id, HELD, tick)]);
  return facts;
}

function countsOf(lane) {
  const entered = element("span", "", `${formatCount(lane[ENTERED].count)} entered`);
  const counts = element("span", "counts", entered);
  for (const mark of [SUCCESS, FAILURE, HALTED, RUNNING, HELD]) {
    const { count } = lane[mark];
    if (count > 0) counts.append(markWord(mark, `${formatCount(count)} ${MARKS[mark]}`));
  }
  const range = countedFrom > 1 ? tickRange(countedFrom, numbers.at(-1)) : "Whole run";
  return [gaps.count > 0 ? "Kept ticks" : range, counts];
}

function describeNode(id) {
  const [node, lane] = [nodes[id], lanes[id]];
  const facts = [
    ["Source", element("code", "", node.source)],
    ["Written at", element("code", "", node.location)],
    ...factsOfTick(id),
  ];
  const halts = [lane[HALTED].latest(view.tick), lane[HALTED].start(view.tick, 1)];
  const halt = halts.find(Number.isFinite);
  if (halt !== undefined) {
    const term = halt < view.tick ? "Last halted" : halt > view.tick ? "Next halted" : "Halted";
    facts.push([term, ...explainStop(id, HALTED, halt)]);
  }
  return [
    element("h2", "", element("span", "symbol", node.symbol), nodeTitle(node)),
    definitions([...facts, countsOf(lane)]),
  ];
}

function describeEvents() {
  const { tick, now } = view;
  if (isGap(tick)) {
    const range = tickRange(numbers[tick], numbers[tick + 1] - 1);
    return [element("h2", "", range), muted("Dropped: ticks came faster than they could be kept.")];
  }
  const { events, reasons, windingDown } = now;
  const time = times[tick] === null ? "" : `, at ${formatTime(times[tick])}`;
  const title = `Tick ${tickNumber(tick)}${time}${windingDown ? ", winding down" : ""}`;
  const heading = element("h2", "", title);

  // The tree already shows what runs, so this lists what ended, and the leaves that began or hold.
  const entered = new Set();
  const news = events.flatMap((event, index) => {
    const { node, mark } = event;
    if (mark === ENTERED) entered.add(node);
    if (mark > HELD) return { ...event, endsOlderRun: !entered.has(node) };
    if (hasChildren(node) || mark === RUNNING) return [];
    return mark === HELD || events[index + 1]?.mark === RUNNING ? event : [];
  });
  if (news.length === 0) return [heading, muted("Nothing began or ended.")];

  const item = ({ node, mark, by, endsOlderRun }) => {
    const cause = isStop(mark) ? [mark === HELD ? ", stopping for " : " by ", causeLink(by)] : [];
    const reason =
      mark === FAILURE && reasons.has(node) ? [": ", reasonText(reasons.get(node))] : [];
    const length = endsOlderRun ? ` (${runLength(node, tick, tick - 1)})` : "";
    const aside = element("span", "muted", ...cause, length);
    return element("li", "", markWord(mark), nodeLink(node), ...reason, aside);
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
