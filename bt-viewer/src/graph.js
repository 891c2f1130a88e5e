// The tree as boxes and edges: where the reader has moved it, and what their pointer does there.

const GRAPH_MARGIN = 22;

const graph = {
  /** "downwards" or "sideways". Until the reader says, it is whichever suits the pane. */
  direction: null,
  layout: null,
  /** Where the layout's corner is in the pane, and how large it is drawn. */
  camera: { x: 0, y: 0, scale: 1 },
  /** Whether it keeps fitting the pane, as it does until the reader moves it. */
  fitted: true,
  width: 0,
  height: 0,
};

function fittingScale({ width, height }) {
  const room = [graph.width - 2 * GRAPH_MARGIN, graph.height - 2 * GRAPH_MARGIN];
  return clamp(Math.min(room[0] / width, room[1] / height), 0.001, 1.25);
}

/** Moves the camera, but never so far that the graph is lost. */
function moveCamera(x, y, scale = graph.camera.scale) {
  const keep = (at, size, room) =>
    clamp(at, 2 * GRAPH_MARGIN - size * scale, room - 2 * GRAPH_MARGIN);
  const { width, height } = graph.layout;
  graph.camera = { x: keep(x, width, graph.width), y: keep(y, height, graph.height), scale };
  graph.fitted = false;
  update();
}

function fitGraph() {
  const { width, height } = graph.layout;
  const scale = fittingScale(graph.layout);
  const [x, y] = [(graph.width - width * scale) / 2, (graph.height - height * scale) / 2];
  Object.assign(graph, { camera: { x, y, scale }, fitted: true });
  update();
}

const middleOf = ({ x, y, width, height }, { scale, ...corner } = graph.camera) => ({
  x: corner.x + (x + width / 2) * scale,
  y: corner.y + (y + height / 2) * scale,
});

/** Keeps the point `at` in its place: by default the selected node if it is in sight, or the middle. */
function zoomGraph(factor, at) {
  const { x, y, scale } = graph.camera;
  const box = graph.layout.boxes.get(view.selected);
  const selected = box && middleOf(box);
  const inSight =
    selected?.x > 0 && selected.x < graph.width && selected.y > 0 && selected.y < graph.height;
  at ??= inSight ? selected : { x: graph.width / 2, y: graph.height / 2 };
  factor = clamp(scale * factor, Math.min(0.5, fittingScale(graph.layout)), 2.5) / scale;
  moveCamera(at.x + (x - at.x) * factor, at.y + (y - at.y) * factor, scale * factor);
}

function turnGraph() {
  if (!shows("graph")) return;
  Object.assign(graph, {
    direction: graph.layout.sideways ? "downwards" : "sideways",
    fitted: true,
  });
  update();
}

function arrangeGraph() {
  const arrange = (direction) => layOut(byId("graph").getContext("2d"), view.rows, direction);
  const before = graph.layout;
  const kept = before && !graph.fitted ? (before.sideways ? "sideways" : "downwards") : null;
  graph.layout = arrange(graph.direction ?? kept ?? "downwards");
  if (!graph.direction && !kept && fittingScale(graph.layout) < 0.6) {
    const sideways = arrange("sideways");
    if (fittingScale(sideways) > 1.25 * fittingScale(graph.layout)) graph.layout = sideways;
  }
  if (graph.fitted) return fitGraph();

  // The node that was folded or unfolded stays under the pointer.
  const changed = ({ id, children }) => before.boxes.get(id)?.children.length !== children.length;
  const anchor = [...graph.layout.boxes.values()].find(changed);
  const old = before.boxes.get(anchor?.id);
  if (!old) return;
  const { x, y, scale } = graph.camera;
  moveCamera(x + (old.x - anchor.x) * scale, y + (old.y - anchor.y) * scale);
}

function revealBox(box) {
  if (!box || graph.fitted) return;
  const { x, y, scale } = graph.camera;
  const into = (at, start, size, room) =>
    clamp(at, GRAPH_MARGIN - start * scale, room - GRAPH_MARGIN - (start + size) * scale);
  moveCamera(into(x, box.x, box.width, graph.width), into(y, box.y, box.height, graph.height));
}

/** The node under the pointer, and whether the pointer is on its knob. */
function hitGraph(event) {
  const [at, { camera, layout }] = [within(byId("graph"), event), graph];
  const [x, y] = [(at.x - camera.x) / camera.scale, (at.y - camera.y) / camera.scale];
  for (const box of layout.boxes.values()) {
    const [knobX, knobY] = outletOf(box, layout.sideways);
    const reach = view.collapsed.has(box.id) ? 20 : KNOB_RADIUS + 2;
    const onKnob = Math.abs(x - knobX) <= reach && Math.abs(y - knobY) <= KNOB_RADIUS + 2;
    if (onKnob && hasChildren(box.id) && camera.scale >= LEGIBLE_SCALE) return [box.id, true];
    const inside = x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
    if (inside) return [box.id, false];
  }
  return [];
}

/** One pointer pans and two pinch. A press that stays put is a click. */
function setUpGraphPointer(canvas) {
  const pointers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (pointers.size === 0) travelled = 0;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, within(canvas, event));
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), within(canvas, event)];
    if (!from) return showHover(canvas, hitGraph(event)[0]);
    const other = [...pointers.values()].find((pointer) => pointer !== from);
    const distance = (one, another) => Math.hypot(one.x - another.x, one.y - another.y);
    if ((travelled += distance(from, to)) <= TAP_SLOP) return;
    pointers.set(event.pointerId, to);
    if (other) zoomGraph(distance(to, other) / (distance(from, other) || 1), other);
    else moveCamera(graph.camera.x + to.x - from.x, graph.camera.y + to.y - from.y);
  });
  canvas.addEventListener("click", (event) => {
    const [id, onKnob] = hitGraph(event);
    if (id === undefined || travelled > TAP_SLOP) return;
    if (onKnob || event.detail === 2) toggle(id);
    else pick(id);
  });
  const onWheel = (event) => {
    event.preventDefault();
    const { deltaX, deltaY } = event;
    if (Math.abs(deltaX) > Math.abs(deltaY)) moveCamera(graph.camera.x - deltaX, graph.camera.y);
    else zoomGraph(2 ** (-clamp(deltaY, -40, 40) / 120), within(canvas, event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** A box may be too small for its text. */
function showHover(canvas, id) {
  const lines = id === undefined ? [] : [nodeTitle(nodes[id]), remarksOf(id)];
  canvas.title = lines.filter(Boolean).join("\n");
  canvas.style.cursor = id === undefined ? "" : "pointer";
}

function setUpGraph() {
  const canvas = byId("graph");
  const whenShown = (inputs, paint) =>
    whenChanged(
      () => [view.panes, ...inputs()],
      () => shows("graph") && paint(),
    );
  whenShown(
    () => [view.rows, graph.direction, canvas.clientWidth, canvas.clientHeight],
    () => {
      Object.assign(graph, { width: canvas.clientWidth, height: canvas.clientHeight });
      arrangeGraph();
    },
  );
  whenShown(
    () => [view.revealed],
    () => revealBox(graph.layout.boxes.get(view.revealed?.id)),
  );
  const look = () => [view.palette, devicePixelRatio, view.selected, view.breakpoints];
  whenShown(
    () => [graph.layout, graph.camera, view.now, ...look()],
    () => drawGraph(canvas, graph.layout, graph.camera),
  );
  new ResizeObserver(() => update()).observe(canvas);
  setUpGraphPointer(canvas);
}
