// What the graph's boxes say. It is written in the pane's pixels, so that zooming in makes room.

const GLYPHS = {
  [RUNNING]: "━",
  [HELD]: "≈",
  [SUCCESS]: "✓",
  [HALTED]: "■",
  [FAILURE]: "✗",
  [CRASHED]: "!",
};
/** How far text shrinks and grows with its box. */
const TEXT_SCALES = { least: 0.75, most: 1.6 };
const CARD_WIDTH = 380;

const titleFont = (scale) => `600 ${Math.floor(12 * scale)}px system-ui, sans-serif`;
const remarkFont = (scale) => `${Math.max(9, Math.floor(11 * scale))}px system-ui, sans-serif`;

const characterWidths = new Map();

/** A function that gives the width of a character in a font. */
function measurer(context, font) {
  if (!characterWidths.has(font)) characterWidths.set(font, new Map());
  const known = characterWidths.get(font);
  return (character) => {
    if (!known.has(character)) {
      context.font = font;
      known.set(character, context.measureText(character).width);
    }
    return known.get(character);
  };
}

/** Breaks a text into at most `most` lines, of which the last may be cut. */
function wrap(text, widthOf, width, most) {
  if (most < 1) return { lines: [], isCut: text !== "" };
  const [lines, line] = [[], []];
  let used = 0;
  const fits = (character) => line.length === 0 || used + widthOf(character) <= width + 2;
  for (const character of text) {
    if (!fits(character) && lines.length + 1 === most) {
      while (!fits("…")) used -= widthOf(line.pop());
      return { lines: [...lines, `${line.join("")}…`], isCut: true };
    }
    if (!fits(character)) {
      const space = character === " " ? line.length : line.lastIndexOf(" ") + 1;
      lines.push(line.splice(0, space > line.length / 2 ? space : line.length).join(""));
      used = line.reduce((sum, it) => sum + widthOf(it), 0);
    }
    line.push(character);
    used += widthOf(character);
  }
  return { lines: line.length > 0 ? [...lines, line.join("")] : lines, isCut: false };
}

/** What a box says below its title, and in which colour. */
function remarkOf(id) {
  const inside = hiddenTrouble(id);
  if (inside) {
    const { node, mark, reason } = inside;
    const text = `${GLYPHS[mark]} inside: ${nodes[node].label}${reason ? `: ${reason}` : ""}`;
    return [text, MARKS[mark]];
  }
  const marks = view.now.marks.get(id)?.filter((mark, index, all) => mark !== all[index - 1]);
  if (marks) {
    const length = runLength(id, view.tick)?.split(", ")[0].replace("at least", "≥");
    const words = marks.map((mark) => markName(mark)).join(", then ");
    const text = remarksOf(id) || (marks.length === 1 && marks[0] !== CRASHED && length) || words;
    const glyphs = marks.slice(-MARKS_IN_A_ROW).map((mark) => GLYPHS[mark]);
    return [`${glyphs.join(" ")} ${text}`, MARKS[marks.findLast(isTrouble) ?? marks.at(-1)]];
  }
  const [{ source, label }, result] = [nodes[id], lastResult(id)];
  if (!result) return [remarksOf(id) || (source === label ? "" : source), "muted"];
  const text = remarksOf(id) || remarksOf(id, recall(result.tick)) || MARKS[result.mark];
  return [`${GLYPHS[result.mark]} ${text}`, "muted"];
}

/** A node's lines in a box of this size. */
function typeset(context, id, { width, height }, scale, isTight = false) {
  const [padding, top, leading] = [isTight ? 3 : BOX.padding * scale, 5 * scale, 15 * scale];
  const indent = isTight ? 0 : BOX.symbol * scale;
  const room = Math.max(1, Math.floor((height - 2 * top) / leading));
  const [text, color] = remarkOf(id);
  const lines = (text, font, width, most) => wrap(text, measurer(context, font), width, most);

  const forTitle = text === "" ? room : Math.ceil(room / 2);
  const title = lines(
    nodeTitle(nodes[id]),
    titleFont(scale),
    width - 2 * padding - indent,
    forTitle,
  );
  const remark = lines(text, remarkFont(scale), width - 1.5 * padding, room - title.lines.length);
  return {
    ...{ id, scale, padding, indent, leading, color, title, remark },
    top: Math.min(top, (height - leading) / 2),
    isCut: title.isCut || remark.isCut,
    height: 2 * top + leading * (title.lines.length + remark.lines.length),
  };
}

/** Text grows with its box while that shows it whole. */
function typesetBox(context, id, rectangle, zoom) {
  const scale = clamp(zoom, TEXT_SCALES.least, TEXT_SCALES.most);
  const set = typeset(context, id, rectangle, scale, zoom < TEXT_SCALES.least);
  return set.isCut && scale > 1 ? typeset(context, id, rectangle, 1) : set;
}

function write(
  context,
  { x, y },
  { id, scale, padding, indent, top, leading, color, title, remark },
) {
  const baseline = (line) => y + top + (line + 0.8) * leading;
  context.font = titleFont(scale);
  context.fillStyle = view.palette[view.now.marks.has(id) ? "text" : "muted"];
  if (indent > 0) context.fillText(nodes[id].symbol, x + padding, baseline(0));
  title.lines.forEach((text, line) => context.fillText(text, x + padding + indent, baseline(line)));
  context.font = remarkFont(scale);
  context.fillStyle = view.palette[color];
  remark.lines.forEach((text, line) =>
    context.fillText(text, x + padding, baseline(title.lines.length + line)),
  );
}

/** Draws a box as large as its text needs, clear of its knob. Gives the rectangle that it takes. */
function drawCard(context, id, box, sideways) {
  const { clientWidth, clientHeight } = context.canvas;
  const widthIn = (text, font) => {
    const widthOf = measurer(context, font);
    return [...text.slice(0, CARD_WIDTH)].reduce((sum, it) => sum + widthOf(it), 2 * BOX.padding);
  };
  const wanted = Math.max(
    widthIn(nodeTitle(nodes[id]), titleFont(1)) + BOX.symbol,
    widthIn(remarkOf(id)[0], remarkFont(1)),
  );
  const width = Math.min(Math.max(box.width, Math.min(wanted, CARD_WIDTH)), clientWidth - 8);
  const set = typeset(context, id, { width, height: clientHeight - 8 }, 1);
  const height = Math.max(box.height, set.height);
  const [spareX, spareY] = [box.width - width, box.height - height];
  const x = clamp(box.x + (sideways ? spareX : spareX / 2), 4, clientWidth - width - 4);
  const y = clamp(box.y + (sideways ? spareY / 2 : spareY), 4, clientHeight - height - 4);

  const { page, text } = view.palette;
  Object.assign(context, { fillStyle: page, strokeStyle: text, lineWidth: 2 });
  context.beginPath();
  context.roundRect(x, y, width, height, 6);
  context.fill();
  const tint = view.palette[MARKS[view.now.marks.get(id)?.at(-1)] ?? "page"];
  Object.assign(context, { fillStyle: tint, globalAlpha: 0.13 });
  context.fill();
  context.globalAlpha = 1;
  context.stroke();
  write(context, { x, y }, set);
  return { x, y, width, height };
}
