// Where the graph's boxes go. Each subtree is pushed up against its elder siblings until their
// outlines meet at some depth, and a parent is centred on its children.

const BOX = { height: 42, narrowest: 84, widest: 220, padding: 9, symbol: 17 };
/** Roughly that of a character in a remark. */
const CHARACTER_WIDTH = 6.3;

/** The space between neighbours in a level, and between levels. */
const SPACING = { downwards: [10, 34], sideways: [8, 36] };

const boxWidths = [];

function boxWidth(context, id) {
  if (boxWidths[id] === undefined) {
    const widthOf = measurer(context, titleFont(1));
    const title = [...nodeTitle(nodes[id]).slice(0, BOX.widest)];
    const titleWidth = title.reduce((sum, it) => sum + widthOf(it), BOX.symbol);
    const wanted = Math.max(titleWidth, (longestRemarks[id] + 2) * CHARACTER_WIDTH);
    boxWidths[id] = clamp(Math.ceil(wanted) + 2 * BOX.padding, BOX.narrowest, BOX.widest);
  }
  return boxWidths[id];
}

/** Sets each child's `offset` from its parent's middle. Gives the family's two edges at each depth. */
function placeChildren(children, outlines, gap) {
  const joint = [];
  for (const child of children) {
    const outline = outlines.get(child);
    outlines.delete(child);
    child.offset = 0;
    for (let depth = 0; depth < Math.min(joint.length, outline.length); depth++) {
      child.offset = Math.max(child.offset, joint[depth][1] + gap - outline[depth][0]);
    }
    outline.forEach(([low, high], depth) => {
      joint[depth] = [joint[depth]?.[0] ?? low + child.offset, high + child.offset];
    });
  }
  const middle = (children.at(-1)?.offset ?? 0) / 2;
  for (const child of children) child.offset -= middle;
  return joint.map(([low, high]) => [low - middle, high - middle]);
}

/** A box for each of the nodes `ids`, which are in order and include their ancestors. */
function layOut(context, ids, direction) {
  const sideways = direction === "sideways";
  const [across, along] = sideways ? ["height", "width"] : ["width", "height"];
  const [gap, levelGap] = SPACING[direction];

  const boxes = new Map();
  const thickness = [];
  for (const id of ids) {
    const { parent, depth } = nodes[id];
    const box = { id, width: boxWidth(context, id), height: BOX.height, children: [], offset: 0 };
    boxes.set(id, box).get(parent)?.children.push(box);
    thickness[depth] = Math.max(thickness[depth] ?? 0, box[along]);
  }

  const outlines = new Map();
  for (const box of [...boxes.values()].reverse()) {
    const half = box[across] / 2;
    outlines.set(box, [[-half, half], ...placeChildren(box.children, outlines, gap)]);
  }
  const outline = outlines.get(boxes.get(0)) ?? [[0, 0]];
  const low = outline.reduce((least, [low]) => Math.min(least, low), 0);
  const high = outline.reduce((most, [, high]) => Math.max(most, high), 0);

  const levels = [0];
  for (const size of thickness) levels.push(levels.at(-1) + size + levelGap);
  for (const box of boxes.values()) {
    const { parent, depth } = nodes[box.id];
    box.middle = (boxes.get(parent)?.middle ?? -low) + box.offset;
    box[along] = thickness[depth];
    const corner = [box.middle - box[across] / 2, levels[depth]];
    [box.x, box.y] = sideways ? corner.reverse() : corner;
  }
  return { boxes, sideways, levelGap, [across]: high - low, [along]: levels.at(-1) - levelGap };
}
