// For each node and mark, the stretches of ticks that have it. Drawing and jumping search these,
// so their cost follows the size of the screen and not the length of the run.

class Stretches {
  /** Start, end, start, end, and so on. An end is the first tick after its stretch. */
  #bounds = new Int32Array(0);
  #length = 0;
  /** How many events went in. */
  count = 0;

  /** Adds ticks no earlier than those before. Says whether they begin a new stretch. */
  add(start, end) {
    this.count += end - start;
    if (this.#length > 0 && this.#bounds[this.#length - 1] >= start) {
      this.#bounds[this.#length - 1] = end;
      return false;
    }
    if (this.#length === this.#bounds.length) {
      const grown = new Int32Array(2 * this.#length || 4);
      grown.set(this.#bounds);
      this.#bounds = grown;
    }
    this.#bounds[this.#length++] = start;
    this.#bounds[this.#length++] = end;
    return true;
  }

  /** Drops the first `count` ticks, so that the next becomes tick 0. */
  forget(count) {
    const dropped = this.#rank(count) & ~1;
    this.#length -= dropped;
    for (let index = 0; index < this.#length; index++) {
      this.#bounds[index] = Math.max(0, this.#bounds[index + dropped] - count);
    }
  }

  /** How many bounds are at or before `tick`, given that `low` of them are. Odd inside a stretch. */
  #rank(tick, low = 0) {
    let step = 1;
    while (low + step <= this.#length && this.#bounds[low + step - 1] <= tick) {
      low += step;
      step *= 2;
    }
    for (step >>= 1; step > 0; step >>= 1) {
      if (low + step <= this.#length && this.#bounds[low + step - 1] <= tick) low += step;
    }
    return low;
  }

  #bound(index) {
    return index < 0 ? -Infinity : index < this.#length ? this.#bounds[index] : Infinity;
  }

  /** The nearest start after `tick` (`direction` 1) or before it (-1). Infinite if there is none. */
  start(tick, direction) {
    if (direction > 0) return this.#bound((this.#rank(tick) + 1) & ~1);
    return this.#bound((this.#rank(tick - 1) - 1) & ~1);
  }

  /** As `start`, for a start or an end. */
  change(tick, direction) {
    return this.#bound(direction > 0 ? this.#rank(tick) : this.#rank(tick - 1) - 1);
  }

  /** The nearest tick in a stretch, after `tick` (`direction` 1) or before it (-1). */
  next(tick, direction) {
    if (direction < 0) return this.latest(tick - 1);
    return this.has(tick + 1) ? tick + 1 : this.start(tick, 1);
  }

  has(tick) {
    return this.latest(tick) === tick;
  }

  startsAt(tick) {
    return this.start(tick - 1, 1) === tick;
  }

  /** The latest tick in a stretch, up to `tick`. */
  latest(tick) {
    const rank = this.#rank(tick);
    return rank & 1 ? tick : this.#bound(rank - 1) - 1;
  }

  /** Calls `visit(start, end)` for what lies in `from..to`, closing gaps of up to `gap` ticks. */
  cover(from, to, gap, visit) {
    let index = this.#rank(from) & ~1;
    while (index < this.#length && this.#bounds[index] < to) {
      const start = Math.max(from, this.#bounds[index]);
      let end = this.#bounds[index + 1];
      index += 2;
      while (end < to && index < this.#length && this.#bounds[index] <= end + gap) {
        index = (this.#rank(end + gap, index) + 1) & ~1;
        end = this.#bounds[index - 1];
      }
      visit(start, Math.min(to, end));
    }
  }
}

const newLane = () => MARKS.map(() => new Stretches());
const lanes = nodes.map(newLane);
/** The ticks at which any node begins to fail, or is halted. */
const trouble = newLane();

const gaps = new Stretches();
/** For each name, the ticks that have a note of it. */
const noted = new Map();
/** For each node, the ticks in which it has values, and the length of the most that it said. */
const valued = nodes.map(() => new Stretches());
const longestRemarks = nodes.map(() => 0);

function fillLanes(start, end, heard) {
  const hear = (node, mark) => {
    const begins = lanes[node][mark].add(start, end);
    if (begins && isTrouble(mark)) trouble[Math.min(mark, FAILURE)].add(start, start + 1);
  };
  replay(start, hear, heard);
}

function noteTexts(tick) {
  for (const [id] of ticks[tick][6] ?? []) valued[id].add(tick, tick + 1);
  if (ticks[tick] === ticks[tick - 1]) return;
  for (const list of textsOf(tick)) {
    for (const [id, text, value] of list) {
      const length = text.length + (value === undefined ? 0 : value.length + 3);
      longestRemarks[id] = Math.max(longestRemarks[id], length);
    }
  }
}

/** Adds to the trace and its lanes. Its last tick may come again, with more at its end. */
function extendTrace(data) {
  const [last, heard] = [ticks.length - 1, ticks.at(-1)?.[0].length];
  appendTicks(data);
  recalled.clear();

  if (last >= 0) fillLanes(last, last + 1, heard);
  for (let start = last + 1, end = start + 1; start < ticks.length; start = end++) {
    const repeats = (tick) =>
      ticks[tick][0] === ticks[start][0] && crashOf(tick) === crashOf(start);
    while (end < ticks.length && repeats(end)) end++;
    fillLanes(start, end);
  }
  for (let tick = Math.max(0, last); tick < ticks.length; tick++) {
    if (isGap(tick)) gaps.add(tick, tick + 1);
    noteTexts(tick);
    for (const [name] of ticks[tick][3] ?? []) {
      if (!noted.has(name)) noted.set(name, new Stretches());
      noted.get(name).add(tick, tick + 1);
    }
  }
}

extendTrace(opened);
/** The number of the tick from which the lanes have counted events. */
const countedFrom = numbers[0];
