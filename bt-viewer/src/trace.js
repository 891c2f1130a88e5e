// The trace, as `page.rs` wrote it. Here a tick is an index from 0, and only readers see numbers.
// A gap takes one index, however many ticks it stands for.

const MARKS = ["entered", "running", "held", "success", "halted", "failure", "crashed"];
const [ENTERED, RUNNING, HELD, SUCCESS, HALTED, FAILURE, CRASHED] = MARKS.keys();
/** A crash is not packed with the events. */
const PACKED_MARKS = CRASHED;
const CAUSES = ["success", "failure", "running", "chose", "timeout", "condition"];
const PROGRAM = -1;

const { name: treeName, nodes } = opened;
const ticks = [];
const numbers = [];
/** In microseconds, where a tick has a time. */
const times = [];
/** That of the run's last tick, which may have been dropped. */
let lastNumber = 0;

// Nodes are depth first, so a node's descendants are the ids from its own up to its `end`.
nodes.forEach((node, id) => {
  node.id = id;
  node.end = id + 1;
  node.depth = id === 0 ? 0 : nodes[node.parent].depth + 1;
});
for (let id = nodes.length - 1; id > 0; id--) {
  const parent = nodes[nodes[id].parent];
  parent.end = Math.max(parent.end, nodes[id].end);
}

const hasChildren = (id) => nodes[id].end > id + 1;
const isBelow = (id, ancestor) => ancestor < id && id < nodes[ancestor].end;
const isStop = (mark) => mark === HALTED || mark === HELD;
const isResult = (mark) => mark === SUCCESS || mark === FAILURE;
const isTrouble = (mark) => mark >= HALTED;
/** Where a tick stopped short: the node that was next to report, and then the other suspects. */
const stopsOf = (tick) => ticks[tick][8] ?? [];
const crashOf = (tick) => ticks[tick][8]?.[0]?.[0];
const suspectsOf = (tick) =>
  stopsOf(tick)
    .slice(1)
    .map(([node]) => node);
/** Whether a tick that stopped short was only slow, for all that is known. */
const isStuck = (tick) => stopsOf(tick)[0]?.[1] === "stuck";
const GAP = [""];
const isGap = (tick) => ticks[tick] === GAP;

function* ancestors(id) {
  while (id > 0) yield (id = nodes[id].parent);
}

/** Moves in the ticks of `data`. One with the last one's number replaces it. */
function appendTicks(data) {
  const push = (tick, number, time) => {
    ticks.push(tick);
    numbers.push(number);
    times.push(time);
  };
  let index = 0;
  for (const [first, length] of data.stretches) {
    const last = numbers.at(-1);
    if (first === last) for (const list of [ticks, numbers, times]) list.pop();
    else if (first > last + 1) push(GAP, last + 1, null);
    lastNumber = first + length - 1;

    for (let number = first; number < first + length; number++, index++) {
      const tick = (data.ticks[index] ||= data.ticks[index - 1]);
      tick.forEach((part, at) => part === 0 && (tick[at] = data.ticks[index - 1][at]));
      push(tick, number, data.times[index] ?? null);
    }
  }
  data.ticks.length = 0;
}

/** The tick that has this number, or else the gap that it fell into or the nearest end. */
function tickNumbered(number) {
  let [low, high] = [0, ticks.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (numbers[middle] <= number) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Calls `hear(node, mark, by)` for each event of a tick, in order, but for those `heard` characters. */
function replay(tick, hear, heard = -1) {
  const [BASE, MORE, LAST] = [31, "=".charCodeAt(0), "]".charCodeAt(0)];
  const packed = ticks[tick][0];
  let at = 0;
  const readNumber = () => {
    for (let number = 0, unit = 1; ; unit *= BASE) {
      const code = packed.charCodeAt(at++);
      if (code >= LAST) return number + (code - LAST) * unit;
      number += (code - MORE) * unit;
    }
  };
  for (let node = 0; at < packed.length;) {
    const number = readNumber();
    const mark = number % PACKED_MARKS;
    const distance = (number - mark) / PACKED_MARKS;
    node += distance & 1 ? -((distance + 1) >> 1) : distance >> 1;
    const by = isStop(mark) ? readNumber() - 1 : PROGRAM;
    if (at > heard) hear(node, mark, by);
  }
  const crash = crashOf(tick);
  if (crash === undefined || heard >= 0) return;
  for (const node of [crash, ...ancestors(crash)]) hear(node, CRASHED, PROGRAM);
}

/** The program's notes on a tick, as names and values. */
const notesOf = (tick) =>
  (ticks[tick][3] ?? []).map(([name, ...lines]) => [name, lines.join("\n")]);

/** All that nodes said in a tick: lists of a node and its texts. */
function textsOf(tick) {
  const [, labels, nodeNotes, , , reasons, values] = ticks[tick];
  return [labels, nodeNotes, reasons, values].filter(Boolean);
}
