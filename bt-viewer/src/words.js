// Ticks, times and nodes as a reader sees them.

const tickNumber = (tick) => formatCount(numbers[tick]);
const nodeTitle = ({ arm, label }) => (arm === undefined ? label : `${arm} ⇒ ${label}`);
const markName = (mark, tick = view.tick) =>
  mark === CRASHED && isStuck(tick) ? "stuck" : MARKS[mark];
const markWord = (mark, text = markName(mark)) => element("span", `word ${MARKS[mark]}`, text);
const otherSuspects = (tick) => orItself(suspectsOf(tick).map((id) => nodes[id].label));

/** The part of the address that brings a reader back to this tick and node. Either may be null. */
function fragment(tick, id) {
  const parts = [tick !== null && `tick=${numbers[tick]}`, id !== null && `node=${id}`];
  return `#${parts.filter(Boolean).join("&")}`;
}

function link(text, tick, id) {
  return Object.assign(element("a", "", text), { href: fragment(tick, id) });
}

function tickRange(first, last) {
  if (first === last) return `Tick ${formatCount(first)}`;
  return `Ticks ${formatCount(first)}–${formatCount(last)}`;
}

/** A reading of the clock, to the millisecond or, where it has more, to the microsecond. */
function formatTime(micros) {
  const digits = { minimumFractionDigits: 3, maximumFractionDigits: 6 };
  return `${(micros / 1e6).toLocaleString("en", digits)} s`;
}

function formatDuration(micros) {
  const seconds = Math.round(micros / 1e6);
  if (seconds >= 100) return `${formatCount(Math.floor(seconds / 60))} min ${seconds % 60} s`;
  const [unit, name] = micros >= 999_500 ? [1e6, "s"] : micros >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  return `${Number((micros / unit).toPrecision(3))} ${name}`;
}

/** How long a node had run by `tick`, if it was entered by `latest`. Null if entered in `tick`. */
function runLength(id, tick, latest = tick) {
  // A run whose beginning was not kept is known only from the first tick after the loss.
  const known = Math.max(0, gaps.latest(tick) + 1);
  const entered = lanes[id][ENTERED].latest(latest);
  const start = Math.max(known, entered);
  if (entered === tick || start > tick) return null;

  const lengths = [plural(tick - start + 1, "tick")];
  const timed = times[start] !== null && times[tick] !== null && times[tick] >= times[start];
  if (timed) lengths.unshift(formatDuration(times[tick] - times[start]));
  return `${entered < known ? "at least " : ""}${lengths.join(", ")}`;
}

/** What a node said in a tick, in one line. */
function remarksOf(id, { reasons, nodeNotes, labels, values } = view.now) {
  const named = [...(values.get(id) ?? [])].map(([name, value]) => `${name} = ${value}`);
  const why = [...new Set(reasons.get(id))].join(", then ");
  return [why, nodeNotes.get(id), labels.get(id), ...named].filter(Boolean).join(" · ");
}
