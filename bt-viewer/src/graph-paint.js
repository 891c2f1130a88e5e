// Drawing the graph. Only what is in sight is drawn, and text only where it can be read.

const LEGIBLE_SCALE = 0.4;
const KNOB_RADIUS = 7;
const REMARK_FONT = "11px system-ui, sans-serif";
const GLYPHS = { [RUNNING]: "━", [HELD]: "≈", [SUCCESS]: "✓", [HALTED]: "■", [FAILURE]: "✗" };

/** Where a box's edges to its children begin, and its knob for folding is. */
const outletOf = ({ x, y, width, height }, sideways) =>
  sideways ? [x + width, y + height / 2] : [x + width / 2, y + height];

/** How a node's last run ended, if it has not run since. */
function lastResult(id) {
  const known = gaps.latest(view.tick);
  let [result, when] = [undefined, known];
  for (const mark of [SUCCESS, FAILURE, HALTED]) {
    const tick = lanes[id][mark].latest(view.tick);
    if (tick > when) [result, when] = [mark, tick];
  }
  // What it did in an earlier run of its parent is no longer news.
  const since = id === 0 ? 0 : lanes[nodes[id].parent][ENTERED].latest(view.tick);
  return when >= since ? result : undefined;
}

const cutTexts = new Map();

/** Writes as much of a text as fits. */
function writeCut(context, text, x, y, width) {
  const key = `${context.font}${width} ${text}`;
  if (!cutTexts.has(key)) {
    if (cutTexts.size > 10_000) cutTexts.clear();
    const characters = [...text.slice(0, 200)];
    let cut = characters.join("");
    while (characters.length > 0 && context.measureText(cut).width > width + 1) {
      characters.length = Math.floor(characters.length * 0.93);
      cut = `${characters.join("")}…`;
    }
    cutTexts.set(key, cut);
  }
  context.fillText(cutTexts.get(key), x, y);
}

/** Has `trace(path, item)` add each item to one path for its key, so that each is drawn at once. */
function pathsBy(items, keyOf, trace) {
  const paths = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!paths.has(key)) paths.set(key, new Path2D());
    trace(paths.get(key), item);
  }
  return paths;
}

const markNow = ({ id }) => view.now.marks.get(id)?.at(-1);

function drawEdges(context, { boxes, sideways, levelGap }, inSight, pixel) {
  const ends = (box) => [
    outletOf(boxes.get(nodes[box.id].parent), sideways),
    sideways ? [box.x, box.y + box.height / 2] : [box.x + box.width / 2, box.y],
  ];
  const crossesSight = (box) => {
    const [[x0, y0], [x1, y1]] = ends(box);
    const [x, y] = [Math.min(x0, x1), Math.min(y0, y1)];
    return inSight({ x, y, width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) });
  };
  const trace = (path, box) => {
    const [[x0, y0], [x1, y1]] = ends(box);
    const [x, y] = [x0 + levelGap / 2, y0 + levelGap / 2];
    path.moveTo(x0, y0);
    path.lineTo(...(sideways ? [x, y0] : [x0, y]));
    path.lineTo(...(sideways ? [x, y1] : [x1, y]));
    path.lineTo(x1, y1);
  };
  const children = [...boxes.values()].filter((box) => box.id > 0 && crossesSight(box));
  const paths = pathsBy(children, markNow, trace);
  // Siblings share a line, and the path to what is running should lie on top.
  for (const mark of [undefined, SUCCESS, HALTED, FAILURE, HELD, RUNNING]) {
    if (!paths.has(mark)) continue;
    context.strokeStyle = view.palette[MARKS[mark] ?? "edge"];
    context.lineWidth = Math.max(pixel, mark === undefined ? 1 : 2);
    context.stroke(paths.get(mark));
  }
}

function drawBoxes(context, boxes, pixel) {
  const { palette } = view;
  const legible = pixel <= 1 / LEGIBLE_SCALE;
  const trace = (path, { x, y, width, height }) =>
    legible ? path.roundRect(x, y, width, height, 6) : path.rect(x, y, width, height);
  const paint = (path, color, opacity, lineWidth) => {
    Object.assign(context, { fillStyle: color, strokeStyle: color, globalAlpha: opacity });
    context.fill(path);
    Object.assign(context, { globalAlpha: 1, lineWidth });
    if (legible) context.stroke(path);
  };
  const idle = boxes.filter((box) => markNow(box) === undefined);
  for (const [mark, path] of pathsBy(idle, ({ id }) => lastResult(id), trace)) {
    paint(path, palette[MARKS[mark] ?? "edge"], legible ? 0.04 : 0.45, 1);
  }
  const active = boxes.filter((box) => markNow(box) !== undefined);
  for (const [mark, path] of pathsBy(active, markNow, trace)) {
    paint(path, palette[MARKS[mark]], legible ? 0.13 : 1, 2.5);
  }

  const ring = ({ x, y, width, height }, color) => {
    const margin = Math.max(4, 2 * pixel);
    Object.assign(context, { strokeStyle: color, lineWidth: Math.max(2, 1.5 * pixel) });
    context.beginPath();
    context.roundRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin, 9);
    context.stroke();
  };
  for (const box of boxes) {
    if (box.id === view.selected) ring(box, palette.text);
    else if (view.matches?.has(box.id)) ring(box, palette.halted);
  }
}

/** The second line of a box, and its colour. */
function remarkOf(box) {
  const { id } = box;
  const { source, label } = nodes[id];
  const [mark, said] = [markNow(box), remarksOf(id)];
  if (mark !== undefined) {
    const length = runLength(id, view.tick)?.split(", ")[0].replace("at least", "≥");
    const text = said || length || MARKS[mark];
    return [`${GLYPHS[mark]} ${text}`, MARKS[mark]];
  }
  const result = lastResult(id);
  if (result !== undefined) return [`${GLYPHS[result]} ${said || MARKS[result]}`, "muted"];
  return [said || (source === label ? "" : source), "muted"];
}

function drawTexts(context, boxes, sideways) {
  const { palette } = view;
  const { padding, symbol } = BOX;
  context.font = TITLE_FONT;
  for (const box of boxes) {
    const [x, y, node] = [box.x + padding, box.y + 17, nodes[box.id]];
    context.fillStyle = markNow(box) === undefined ? palette.muted : palette.text;
    context.fillText(node.symbol, x, y);
    writeCut(context, nodeTitle(node), x + symbol, y, box.width - 2 * padding - symbol);
  }
  context.font = REMARK_FONT;
  for (const box of boxes) {
    const [text, color] = remarkOf(box);
    context.fillStyle = palette[color];
    writeCut(context, text, box.x + padding, box.y + 32, box.width - padding - 4);
  }

  const branches = boxes.filter(({ id }) => hasChildren(id));
  const knobs = new Path2D();
  for (const box of branches) {
    const [x, y] = outletOf(box, sideways);
    const half = view.collapsed.has(box.id) ? 18 : KNOB_RADIUS - 2;
    const radius = Math.min(half, KNOB_RADIUS);
    knobs.roundRect(sideways ? x - radius : x - half, y - radius, 2 * half, 2 * radius, radius);
  }
  Object.assign(context, { fillStyle: palette.page, strokeStyle: palette.muted, lineWidth: 1 });
  context.fill(knobs);
  context.stroke(knobs);
  Object.assign(context, { fillStyle: palette.text, font: "10px system-ui", textAlign: "center" });
  for (const box of branches) {
    const [[x, y], folded] = [outletOf(box, sideways), view.collapsed.has(box.id)];
    const text = folded ? `+${nodes[box.id].end - box.id - 1}` : "−";
    context.fillText(text, x + (folded && sideways ? 11 : 0), y + 3.5);
  }
}

function drawGraph(canvas, layout, { x, y, scale }) {
  const context = blankCanvas(canvas);
  context.translate(x, y);
  context.scale(scale, scale);
  const [pixel, margin] = [1 / scale, 30];
  const [left, top] = [-x * pixel - margin, -y * pixel - margin];
  const right = (canvas.clientWidth - x) * pixel + margin;
  const bottom = (canvas.clientHeight - y) * pixel + margin;
  const inSight = ({ x, y, width, height }) =>
    x < right && x + width > left && y < bottom && y + height > top;

  const boxes = [...layout.boxes.values()].filter(inSight);
  drawEdges(context, layout, inSight, pixel);
  drawBoxes(context, boxes, pixel);
  if (scale >= LEGIBLE_SCALE) drawTexts(context, boxes, layout.sideways);

  context.fillStyle = view.palette.failure;
  for (const box of boxes.filter(({ id }) => view.breakpoints.has(id))) {
    context.beginPath();
    context.arc(box.x + 1, box.y + 1, Math.max(5, 3 * pixel), 0, 2 * Math.PI);
    context.fill();
  }
}
