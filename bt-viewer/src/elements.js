// Small pieces of the page. Strings only ever become text nodes, so no label can become markup.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const formatCount = new Intl.NumberFormat("en").format;
/** What follows the place of a crash, where these nodes may be the culprits instead. */
const orItself = (labels) => labels.map((label) => `, or in ${label} itself`).join("");
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** What the reader chose, kept over a reload where the browser allows it. */
const preferences = {
  get(name) {
    try {
      return localStorage.getItem(`pleach.${name}`);
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`pleach.${name}`, value);
    } catch {
      // It still holds until the page is closed.
    }
  },
};

/** How far, in pixels, a press may move and still be a click. */
const TAP_SLOP = 6;

/** Calls `move(event)` from a press that it `accepts` until its release. */
function onDrag(target, move, accepts = () => true) {
  let pointer = null;
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !accepts(event)) return;
    target.setPointerCapture((pointer = event.pointerId));
    move(event);
  });
  target.addEventListener("pointermove", (event) => event.pointerId === pointer && move(event));
  target.addEventListener("lostpointercapture", () => (pointer = null));
}

/** Where an event happened, within an element. */
function within(target, { clientX, clientY }) {
  const { left, top } = target.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** A cleared canvas's context, in CSS pixels. */
function blankCanvas(canvas) {
  const scale = devicePixelRatio;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
    Math.round(size * scale),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(scale, scale);
  return context;
}

/** The style sheet's colours, resolved for the canvases. */
function readPalette() {
  const probe = document.body.appendChild(element("span"));
  const resolve = (name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  };
  const names = ["page", "text", "muted", "edge", "grid", "selected", "found"];
  const palette = Object.fromEntries([...names, ...MARKS.slice(RUNNING)].map(resolve));
  probe.remove();
  return palette;
}

document.documentElement.style.colorScheme = preferences.get("theme") ?? "";
