// Which part of the graph is in sight.

const GRAPH_MARGIN = 22;
/** The least scale at which the graph opens whole, and the most to which it zooms. */
const READABLE_SCALE = 0.85;
const CLOSEST_SCALE = 8;

const graph = {
  /** "downwards" or "sideways". Until the reader says, it is whichever suits the pane. */
  direction: null,
  layout: null,
  /** Where the layout's corner is in the pane, and how large it is drawn. */
  camera: { x: 0, y: 0, scale: 1 },
  /** It keeps to what is "active" until the reader has "fitted" it to the pane, or "moved" it. */
  framing: "active",
  /** Where the selected box is in the pane, if it has grown to show its text. */
  card: undefined,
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
  graph.framing = "moved";
  update();
}

function fitGraph(framing = "fitted") {
  const { width, height } = graph.layout;
  const scale = fittingScale(graph.layout);
  const [x, y] = [(graph.width - width * scale) / 2, (graph.height - height * scale) / 2];
  Object.assign(graph, { camera: { x, y, scale }, framing });
  update();
}

const inPane = ({ x, y, width, height }, { scale, ...corner } = graph.camera) => ({
  x: corner.x + x * scale,
  y: corner.y + y * scale,
  width: width * scale,
  height: height * scale,
});

function middleOf(box) {
  const { x, y, width, height } = inPane(box);
  return { x: x + width / 2, y: y + height / 2 };
}

/** The boxes that the reader most likely wants to see in the cursor's tick. */
function activeBoxes() {
  const { boxes } = graph.layout;
  const shown = (id) => boxes.get([id, ...ancestors(id)].find((it) => boxes.has(it)));
  const singled = view.selected ?? crashOf(view.tick);
  const ids = singled === undefined ? runningLeaves() : [singled];
  if (ids.length === 0) ids.push(causeOf(0)?.node ?? view.now.events[0]?.node ?? 0);
  return ids.map(shown).filter(Boolean);
}

/** Shows all of the graph if that can be read, and else the part that is active. */
function frameActive(isNewLayout) {
  if (fittingScale(graph.layout) >= READABLE_SCALE) return isNewLayout && fitGraph("active");
  const boxes = activeBoxes();
  const isInSight = (box) => {
    const { x, y, width, height } = inPane(box);
    return x >= 0 && y >= 0 && x + width <= graph.width && y + height <= graph.height;
  };
  if (!isNewLayout && boxes.some(isInSight)) return;

  const box = boxes[0] ?? graph.layout.boxes.get(0);
  const place = (middle, size, room) => {
    const spare = room - size;
    const centred = room / 2 - middle;
    return spare > 2 * GRAPH_MARGIN
      ? spare / 2
      : clamp(centred, spare - GRAPH_MARGIN, GRAPH_MARGIN);
  };
  const x = place(box.x + box.width / 2, graph.layout.width, graph.width);
  const y = place(box.y + box.height / 2, graph.layout.height, graph.height);
  graph.camera = { x, y, scale: 1 };
}

/** Keeps the point `at` in its place: by default the selected node if it is in sight, or the middle. */
function zoomGraph(factor, at) {
  const { x, y, scale } = graph.camera;
  const box = graph.layout.boxes.get(view.selected);
  const selected = box && middleOf(box);
  const inSight =
    selected?.x > 0 && selected.x < graph.width && selected.y > 0 && selected.y < graph.height;
  at ??= inSight ? selected : { x: graph.width / 2, y: graph.height / 2 };
  factor = clamp(scale * factor, Math.min(0.5, fittingScale(graph.layout)), CLOSEST_SCALE) / scale;
  moveCamera(at.x + (x - at.x) * factor, at.y + (y - at.y) * factor, scale * factor);
}

function turnGraph() {
  if (!shows("graph")) return;
  Object.assign(graph, {
    direction: graph.layout.sideways ? "downwards" : "sideways",
    framing: graph.framing === "fitted" ? "fitted" : "active",
  });
  update();
}

function arrangeGraph() {
  const arrange = (direction) => layOut(byId("graph").getContext("2d"), view.rows, direction);
  const before = graph.layout;
  const kept =
    before && graph.framing === "moved" ? (before.sideways ? "sideways" : "downwards") : null;
  graph.layout = arrange(graph.direction ?? kept ?? "downwards");
  if (!graph.direction && !kept && fittingScale(graph.layout) < 0.6) {
    const sideways = arrange("sideways");
    if (fittingScale(sideways) > 1.25 * fittingScale(graph.layout)) graph.layout = sideways;
  }
  if (graph.framing === "fitted") return fitGraph();
  if (graph.framing === "active") return frameActive(true);

  // The node that was folded or unfolded stays under the pointer.
  const changed = ({ id, children }) => before.boxes.get(id)?.children.length !== children.length;
  const anchor = [...graph.layout.boxes.values()].find(changed);
  const old = before.boxes.get(anchor?.id);
  if (!old) return;
  const { x, y, scale } = graph.camera;
  moveCamera(x + (old.x - anchor.x) * scale, y + (old.y - anchor.y) * scale);
}

function revealBox(box) {
  if (!box || graph.framing !== "moved") return;
  const { x, y, scale } = graph.camera;
  const into = (at, start, size, room) =>
    clamp(at, GRAPH_MARGIN - start * scale, room - GRAPH_MARGIN - (start + size) * scale);
  moveCamera(into(x, box.x, box.width, graph.width), into(y, box.y, box.height, graph.height));
}
