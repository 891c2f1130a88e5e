// The ruler, and a lane for each node.

/** From this many pixels a tick, a result is a cell with a sign in it. */
const CELL_ZOOM = 9;
/** On a narrower ruler, a flag with the time would cover the numbers. */
const ROOM_FOR_TIME = 300;
/** The top and height of each mark within a row, so that colour is not the only difference. */
const BANDS = {
  [RUNNING]: [9, 6],
  [HELD]: [8, 8],
  [SUCCESS]: [2, 7],
  [HALTED]: [7, 10],
  [FAILURE]: [15, 7],
  [CRASHED]: [2, 20],
};
const SIGNS = {
  [SUCCESS]: new Path2D("M-2.5 0.2 -0.7 2.4 2.5 -2.6"),
  [HALTED]: new Path2D("M-1.5 -1.5h3v3h-3zM0 -1v2"),
  [FAILURE]: new Path2D("M-2.2 -2.5 2.2 2.5M2.2 -2.5 -2.2 2.5"),
  [CRASHED]: new Path2D("M0 -4V1M0 3.8V4"),
};

const scaleInputs = () => [
  view.left,
  view.zoom,
  view.width,
  view.revision,
  view.palette,
  devicePixelRatio,
];
const firstTickInSight = () => Math.floor(view.left);
const endOfSight = () => Math.min(ticks.length, Math.ceil(view.left + ticksInView()));

/** The ticks in sight whose numbers are round, and far enough apart to write. */
function roundTicks() {
  const least = (20 + 8 * tickNumber(ticks.length - 1).length) / view.zoom;
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
  const found = [];
  for (let tick = firstTickInSight(); tick < endOfSight();) {
    const round = Math.ceil(numbers[tick] / step) * step;
    tick = tickNumbered(round);
    const kept = numbers[tick] === round && !isGap(tick) && tick < endOfSight();
    if (kept) found.push(tick);
    tick += kept ? Math.ceil(least) : 1;
  }
  return found;
}

/** A bar from `left` to `right` that is wide enough to see, and within the canvas. */
function fillBar(context, left, right, top, height) {
  const x = Math.min(Math.round(left), view.width - 2);
  context.fillRect(x, top, Math.max(2, Math.round(right) - x), height);
}

/** A result that repeats from tick to tick is one cell and a pale tail, so that changes stand out. */
function drawCell(context, mark, start, end, top) {
  const left = Math.round(xOf(start));
  const widthTo = (tick) => Math.round(xOf(tick)) - left - 1;
  const fillTo = (tick, opacity) => {
    context.globalAlpha = opacity;
    context.beginPath();
    context.roundRect(left, top + 4, widthTo(tick), ROW - 8, 3);
    context.fill();
  };
  if (end > start + 1) fillTo(end, 0.35);
  fillTo(start + 1, 1);
  context.save();
  context.translate(left + widthTo(start + 1) / 2, top + ROW / 2);
  context.stroke(SIGNS[mark]);
  context.restore();
}

function drawLane(context, lane, top) {
  const gutter = view.zoom >= CELL_ZOOM ? 1 : 0;
  for (let mark = RUNNING; mark <= CRASHED; mark++) {
    const [offset, height] = BANDS[mark];
    const asCells = view.zoom >= CELL_ZOOM && mark in SIGNS;
    context.fillStyle = view.palette[MARKS[mark]];
    lane[mark].cover(firstTickInSight() - 1, endOfSight(), 2 / view.zoom, (start, end) => {
      if (asCells) drawCell(context, mark, start, end, top);
      else fillBar(context, xOf(start), xOf(end) - gutter, top + offset, height);
    });
  }
}

/** A notch under a folded row wherever a node inside it begins to fail. */
function drawHiddenFailures(context, id, top) {
  const inside = Array.from({ length: nodes[id].end - id - 1 }, (_, index) => id + 1 + index);
  const apart = Math.floor(4 / view.zoom);
  context.fillStyle = view.palette.failure;
  let tick = firstTickInSight() - 1;
  for (; (tick = nearestStart(inside, FAILURE, tick, 1)) < endOfSight(); tick += apart) {
    fillBar(context, xOf(tick), xOf(tick + 1) - 1, top + ROW - 4, 3);
  }
}

function drawLanes() {
  const context = blankCanvas(byId("lanes"));
  const rows = rowsInSight();
  const topOf = (index) => (firstRowInSight() + index) * ROW - view.scroll;

  context.fillStyle = view.palette.grid;
  rows.forEach((_, index) => context.fillRect(0, topOf(index + 1) - 1, view.width, 1));
  for (const tick of roundTicks()) {
    context.fillRect(Math.floor(xOf(tick + 0.5)), 0, 1, topOf(rows.length));
  }
  if (rows.includes(view.selected)) {
    context.fillStyle = view.palette.selected;
    context.fillRect(0, topOf(rows.indexOf(view.selected)), view.width, ROW);
  }
  Object.assign(context, { strokeStyle: view.palette.page, lineWidth: 1.5, lineCap: "round" });
  rows.forEach((id, index) => {
    drawLane(context, lanes[id], topOf(index));
    if (view.collapsed.has(id)) drawHiddenFailures(context, id, topOf(index));
  });
  gaps.cover(firstTickInSight(), endOfSight(), 2 / view.zoom, (start, end) =>
    drawGap(context, xOf(start), xOf(end), view.height),
  );
}

/** A hatched band, never too thin to notice. */
function drawGap(context, left, right, height) {
  const width = Math.max(4, right - left);
  context.fillStyle = view.palette.page;
  context.fillRect(left, 0, width, height);
  context.beginPath();
  for (let y = 0; y < height + width; y += 6) {
    context.moveTo(left, y);
    context.lineTo(left + width, y - width);
  }
  Object.assign(context, { strokeStyle: view.palette.muted, lineWidth: 1 });
  context.stroke();
}

function drawRuler() {
  const context = blankCanvas(byId("ruler"));
  Object.assign(context, { font: "11px system-ui, sans-serif", textAlign: "center" });
  context.fillStyle = view.palette.muted;
  const flag = byId("flag").getBoundingClientRect();
  const flagLeft = flag.left - byId("ruler").getBoundingClientRect().left;
  for (const tick of roundTicks()) {
    const [x, text] = [xOf(tick + 0.5), tickNumber(tick)];
    const half = context.measureText(text).width / 2 + 2;
    const underFlag = Math.abs(x - flagLeft - flag.width / 2) < flag.width / 2 + half + 4;
    if (!underFlag) context.fillText(text, clamp(x, half, view.width - half), 16);
    context.fillRect(Math.floor(x), 20, 1, 4);
  }
}

function placeCursor() {
  const [cursor, flag] = [byId("cursor"), byId("flag")];
  const left = Math.min(Math.round(xOf(view.tick)), view.width - 1) - 1;
  const inSight = view.tick >= firstTickInSight() && view.tick < endOfSight();
  cursor.hidden = flag.hidden = !inSight;
  cursor.style.translate = `${left}px`;
  cursor.style.width = `${Math.max(2, Math.round(xOf(view.tick + 1)) - left)}px`;
  const hasTime = times[view.tick] !== null && view.width >= ROOM_FOR_TIME;
  const time = hasTime ? ` · ${formatTime(times[view.tick])}` : "";
  flag.textContent = isGap(view.tick) ? "gap" : tickNumber(view.tick) + time;
  const x = xOf(view.tick + 0.5);
  flag.style.translate = `clamp(0px, ${x}px - 50%, ${view.width}px - 100%)`;
}

function onWheel(event) {
  const overLanes = event.currentTarget.id === "lanes";
  const [dx, dy] = event.shiftKey
    ? [event.deltaX || event.deltaY, 0]
    : [event.deltaX, event.deltaY];
  if (Math.abs(dx) > Math.abs(dy)) {
    update({ following: false });
    panTo(view.left + dx / view.zoom);
  } else if (overLanes && !event.ctrlKey && !event.metaKey) return;
  else zoomTo(view.zoom * 2 ** (-clamp(dy, -40, 40) / 80), event.offsetX);
  event.preventDefault();
}

function scrubTo(tick, margin) {
  rest();
  goTo(tick, margin);
}

function scrub(event) {
  scrubTo(view.left + within(byId("ruler"), event).x / view.zoom, 0);
}

function selectLane(event) {
  const id = view.rows[Math.floor((view.scroll + within(byId("lanes"), event).y) / ROW)];
  if (id !== undefined) select(id);
}

/** A mouse scrubs. A finger scrolls, and moves the cursor only with a tap. */
function setUpLanes(canvas) {
  const isTouch = (event) => event.pointerType === "touch";
  let touch = null;
  onDrag(canvas, scrub, (event) => !isTouch(event));
  canvas.addEventListener("pointerdown", (event) => {
    touch = isTouch(event) ? { x: event.clientX, left: view.left, moved: false } : null;
    if (!touch) selectLane(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!touch || !isTouch(event)) return;
    touch.moved ||= Math.abs(event.clientX - touch.x) > TAP_SLOP;
    if (!touch.moved) return;
    rest();
    panTo(touch.left - (event.clientX - touch.x) / view.zoom);
  });
  canvas.addEventListener("click", (event) => {
    if (!touch || touch.moved) return;
    scrub(event);
    selectLane(event);
  });
}

function setUpTimeline() {
  whenChanged(
    () => [...scaleInputs(), view.rows, view.scroll, view.height, view.selected],
    drawLanes,
  );
  for (const paint of [placeCursor, drawRuler]) {
    whenChanged(() => [...scaleInputs(), view.tick], paint);
  }

  onDrag(byId("ruler"), scrub);
  setUpLanes(byId("lanes"));
  for (const id of ["ruler", "lanes"]) {
    byId(id).addEventListener("wheel", onWheel, { passive: false });
  }
}
