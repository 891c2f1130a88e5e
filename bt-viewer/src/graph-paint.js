// Drawing the graph. Only what is in sight is drawn, and text only where it can be read.

/** From these scales on, a box has room for a line of text, and a knob can be hit. */
const LEGIBLE_SCALE = 0.27;
const KNOB_SCALE = 0.4;
const KNOB_RADIUS = 7;

/** Where a box's edges to its children begin, and its knob for folding is. */
const outletOf = ({ x, y, width, height }, sideways) =>
  sideways ? [x + width, y + height / 2] : [x + width / 2, y + height];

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

/** A failure or halt in this tick that the box's own colour would not show. */
function troubleNow(box) {
  const marks = [...(view.now.marks.get(box.id) ?? []), hiddenTrouble(box.id)?.mark];
  const worst = marks.filter(isTrouble).reduce((one, other) => Math.max(one, other), ENTERED);
  return isTrouble(worst) && worst !== markNow(box) ? worst : undefined;
}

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
  for (const mark of [undefined, SUCCESS, HALTED, FAILURE, HELD, RUNNING, CRASHED]) {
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
  for (const [mark, path] of pathsBy(idle, ({ id }) => lastResult(id)?.mark, trace)) {
    paint(path, palette[MARKS[mark] ?? "edge"], legible ? 0.04 : 0.45, 1);
  }
  const active = boxes.filter((box) => markNow(box) !== undefined);
  for (const [mark, path] of pathsBy(active, markNow, trace)) {
    paint(path, palette[MARKS[mark]], legible ? 0.13 : 1, 2.5);
  }
  const stripe = (path, { x, y, width, height }) =>
    legible ? path.roundRect(x - 2, y - 1, 7, height + 2, 3) : path.rect(x, y, width / 2, height);
  for (const [mark, path] of pathsBy(boxes, troubleNow, stripe)) {
    if (mark !== undefined) paint(path, palette[MARKS[mark]], 1, 1);
  }
}

function drawRing(context, { x, y, width, height }, color, zoom) {
  const margin = Math.max(2, 4 * zoom);
  Object.assign(context, { strokeStyle: view.palette[color], lineWidth: 2 });
  context.beginPath();
  context.roundRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin, 9 * zoom);
  context.stroke();
}

/** Gives the rectangle of the selected box, if that had to grow. */
function drawTexts(context, boxes, sideways, camera) {
  const { scale } = camera;
  let grown;
  for (const box of boxes) {
    const [rectangle, isSelected] = [inPane(box, camera), box.id === view.selected];
    const set = scale >= LEGIBLE_SCALE && typesetBox(context, box.id, rectangle, scale);
    if (isSelected && (!set || set.isCut)) {
      grown = rectangle;
      continue;
    }
    if (set) write(context, rectangle, set);
    if (isSelected) drawRing(context, rectangle, "text", scale);
    else if (view.matches?.has(box.id)) drawRing(context, rectangle, "halted", scale);
  }
  return grown && drawCard(context, view.selected, grown, sideways);
}

function drawKnobs(context, boxes, sideways) {
  const { palette } = view;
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

/** Gives what `drawTexts` does. */
function drawGraph(canvas, layout, camera) {
  const [context, { x, y, scale }] = [blankCanvas(canvas), camera];
  const inLayout = (draw) => {
    context.save();
    context.transform(scale, 0, 0, scale, x, y);
    draw();
    context.restore();
  };
  const [pixel, margin] = [1 / scale, 30];
  const [left, top] = [-x * pixel - margin, -y * pixel - margin];
  const right = (canvas.clientWidth - x) * pixel + margin;
  const bottom = (canvas.clientHeight - y) * pixel + margin;
  const inSight = ({ x, y, width, height }) =>
    x < right && x + width > left && y < bottom && y + height > top;

  const boxes = [...layout.boxes.values()].filter(inSight);
  inLayout(() => {
    drawEdges(context, layout, inSight, pixel);
    drawBoxes(context, boxes, pixel);
    if (scale >= KNOB_SCALE) drawKnobs(context, boxes, layout.sideways);
    context.fillStyle = view.palette.failure;
    for (const box of boxes.filter(({ id }) => view.breakpoints.has(id))) {
      context.beginPath();
      context.arc(box.x + 1, box.y + 1, Math.max(5, 3 * pixel), 0, 2 * Math.PI);
      context.fill();
    }
  });
  return drawTexts(context, boxes, layout.sideways, camera);
}
