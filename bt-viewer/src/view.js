// What the reader is looking at, and every way to change it.

const WIDEST_TICK = 40;

const view = {
  tick: 0,
  /** What `readTick` says of `tick`. */
  now: null,
  selected: null,
  /** Whether jumps keep to the selected node. */
  pinned: false,
  /** The `id` to bring into sight, in a new object each time so that it can be asked for again. */
  revealed: null,
  /** The tick at the timeline's left edge, which need not be whole. */
  left: 0,
  /** Pixels for a tick, and for the whole timeline. */
  zoom: 0,
  width: 0,
  /** The height of the rows in sight, and how far they are scrolled. */
  height: 0,
  scroll: 0,
  palette: null,
  collapsed: new Set(),
  /** The `Search`, if there is one, and the nodes that it finds, if it finds any or nothing else. */
  search: null,
  matches: null,
  /** What was `collapsed` and `selected` when the search began, which opens every fold. */
  beforeSearch: null,
  /** The nodes on show, in order. */
  rows: [],
  /** Which of "timeline" and "graph" are shown. */
  panes: [],
  playing: false,
  /** What the reader should be told about the tick that they asked for. */
  notice: "",

  // Only a live page changes these.
  /** Whether the cursor keeps to the newest tick. */
  following: false,
  /** Counts the times that the trace has changed. */
  revision: 0,
  /** The nodes at which the program will pause. */
  breakpoints: new Set(),
};

const painters = [];
let frame = 0;

/** Calls `paint` in the frame after anything in `inputs()` has changed. */
function whenChanged(inputs, paint) {
  let before = null;
  painters.push(() => {
    const now = inputs();
    if (!before || now.some((input, index) => input !== before[index])) paint();
    before = now;
  });
}

function update(changes) {
  Object.assign(view, changes);
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    for (const paint of painters) paint();
  });
}

/** Stops the cursor moving by itself. */
const rest = () => update({ playing: false, following: false, notice: "" });

const shows = (pane) => view.panes.includes(pane);
const ticksInView = () => view.width / view.zoom;
const fittingZoom = () => Math.min(WIDEST_TICK, view.width / ticks.length);
const xOf = (tick) => (tick - view.left) * view.zoom;

function panTo(left) {
  update({ left: clamp(left, 0, ticks.length - ticksInView()) });
}

/** Keeps what is at `x` in its place: by default the cursor, or the nearest edge to it. */
function zoomTo(zoom, x = clamp(xOf(view.tick + 0.5), 0, view.width)) {
  const anchor = view.left + x / view.zoom;
  view.zoom = clamp(zoom, fittingZoom(), WIDEST_TICK);
  panTo(anchor - x / view.zoom);
}

function resize(width) {
  const fitted = view.zoom <= fittingZoom();
  view.width = Math.max(1, width);
  view.zoom = fitted ? fittingZoom() : Math.max(view.zoom, fittingZoom());
  panTo(view.left);
}

/** Moves the cursor, and pans just enough to keep it `margin` of the width from the edges. */
function goTo(tick, margin = 0.1) {
  tick = clamp(Math.floor(tick), 0, ticks.length - 1);
  if (tick !== view.tick || !view.now) update({ tick, now: readTick(tick) });
  const span = ticksInView();
  const distant = tick < view.left - span || tick > view.left + 2 * span;
  const room = span * (distant ? 0.5 : margin);
  panTo(clamp(view.left, tick + 1 + room - span, tick - room));
}

/** As `goTo`, by a number that need not have been kept. */
function goToNumber(number) {
  goTo(tickNumbered(number));
  if (number >= numbers[0] && number <= lastNumber) return;
  const [fate, end] =
    number > lastNumber
      ? ["is past the end", "last"]
      : [number < 1 ? "does not exist" : "was not kept", "first"];
  const shown = `This is tick ${tickNumber(view.tick)}, the ${end} in the trace.`;
  update({ notice: `Tick ${formatCount(number)} ${fate}. ${shown}` });
}

function listRows() {
  const wanted = view.matches && new Set(view.matches);
  // A set's iteration takes in what is added meanwhile, so this climbs to the root.
  for (const id of wanted ?? []) wanted.add(nodes[id].parent ?? id);

  const rows = [];
  for (let id = 0; id < nodes.length;) {
    const shown = wanted?.has(id) ?? true;
    if (shown) rows.push(id);
    id = shown && !view.collapsed.has(id) ? id + 1 : nodes[id].end;
  }
  update({ rows });
}

function unfoldTo(id) {
  for (const ancestor of ancestors(id)) view.collapsed.delete(ancestor);
  listRows();
}

function select(id) {
  if (!view.rows.includes(id)) unfoldTo(id);
  if (!view.rows.includes(id)) {
    search("");
    unfoldTo(id);
  }
  update({ selected: id, revealed: { id }, pinned: view.pinned && id === view.selected });
}

/** Selects a node that the reader has singled out, and keeps jumps to it. */
function pick(id) {
  select(id);
  update({ pinned: true });
}

function toggle(id) {
  if (!view.collapsed.delete(id) && hasChildren(id)) view.collapsed.add(id);
  listRows();
}

function toggleAll() {
  const branches = nodes.map(({ id }) => id).filter((id) => id > 0 && hasChildren(id));
  view.collapsed = new Set(view.collapsed.size > 0 ? [] : branches);
  listRows();
}

const firstMatch = () => view.rows.find((id) => view.matches?.has(id));

function search(query) {
  const needle = query.trim().toLowerCase();
  const found = view.rows.includes(view.selected) ? view.selected : firstMatch();
  const { collapsed, selected } = view.beforeSearch ?? view;
  update({
    search: needle ? new Search(needle) : null,
    pinned: view.pinned && !needle,
    beforeSearch: needle ? { collapsed, selected } : null,
    collapsed: needle ? new Set() : collapsed,
  });
  listMatches();
  if (needle) return;
  if (view.selected !== selected && view.selected !== null) unfoldTo(view.selected);
  if (found !== undefined) update({ revealed: { id: found } });
}

function listMatches() {
  view.matches = view.search?.onlyNotes ? null : (view.search?.nodes ?? null);
  listRows();
}
