// The tree as boxes and edges, and what the reader's pointer does there.

/** The node under the pointer, and whether the pointer is on its knob. */
function hitGraph(event) {
  const [at, { camera, layout }] = [within(byId("graph"), event), graph];
  const { card } = graph;
  const [x, y] = [(at.x - camera.x) / camera.scale, (at.y - camera.y) / camera.scale];
  const holds = (box, x, y) =>
    x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
  const onCard = card && holds(card, at.x, at.y);
  for (const box of onCard ? [layout.boxes.get(view.selected)] : layout.boxes.values()) {
    if (!box) break;
    const [knobX, knobY] = outletOf(box, layout.sideways);
    const reach = view.collapsed.has(box.id) ? 20 : KNOB_RADIUS + 2;
    const onKnob = Math.abs(x - knobX) <= reach && Math.abs(y - knobY) <= KNOB_RADIUS + 2;
    if (onKnob && hasChildren(box.id) && camera.scale >= KNOB_SCALE) return [box.id, true];
    if (onCard || holds(box, x, y)) return [box.id, false];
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
    if (travelled > TAP_SLOP) return;
    if (id === undefined) update({ selected: null, pinned: false });
    else if (onKnob || event.detail === 2) toggle(id);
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
  const lines = id === undefined ? [] : [nodeTitle(nodes[id]), remarkOf(id)[0]];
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
  whenShown(
    () => [view.now, view.revealed],
    () => graph.framing === "active" && frameActive(false),
  );
  const look = () => [view.palette, devicePixelRatio, view.selected, view.breakpoints];
  whenShown(
    () => [graph.layout, graph.camera, view.now, ...look()],
    () => (graph.card = drawGraph(canvas, graph.layout, graph.camera)),
  );
  new ResizeObserver(() => update()).observe(canvas);
  setUpGraphPointer(canvas);
}
