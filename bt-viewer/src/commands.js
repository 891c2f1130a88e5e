// All that a key or a button can do.

/** A command that moves the cursor, and so stops playback. */
const seek = (move) => () => {
  rest();
  move();
};
const stepBy = (count) => seek(() => goTo(view.tick + count));
/** The keys for zooming act on the graph while it has the focus, or is all that there is. */
const inGraph = () => !shows("timeline") || byId("graph-pane").contains(document.activeElement);

const COMMANDS = {
  /** Goes to where the page opens: the first tick, or the crash that ended the run. */
  begin: () => goTo(crashOf(ticks.length - 1) === undefined ? 0 : Infinity),
  back: stepBy(-1),
  forward: stepBy(1),
  backTen: stepBy(-10),
  forwardTen: stepBy(10),
  first: stepBy(-Infinity),
  last: stepBy(Infinity),
  play: togglePlayback,
  nextFailure: seek(() => jumpToStart(FAILURE, 1)),
  previousFailure: seek(() => jumpToStart(FAILURE, -1)),
  nextHalt: seek(() => jumpToStart(HALTED, 1)),
  previousHalt: seek(() => jumpToStart(HALTED, -1)),
  nextChange: seek(() => jumpToChange(1)),
  previousChange: seek(() => jumpToChange(-1)),
  nextMention: seek(() => jumpToMention(1)),
  previousMention: seek(() => jumpToMention(-1)),
  pin: () => update({ pinned: !view.pinned && view.selected !== null }),
  widen: () => {
    if (view.search) search("");
    update({ pinned: false, notice: "" });
  },
  up: () => pickNeighbour(-1),
  down: () => pickNeighbour(1),
  fold: () => view.selected !== null && toggle(view.selected),
  foldAll: toggleAll,
  search: () => byId("search").select(),
  zoomIn: () => (inGraph() ? zoomGraph(1.5) : zoomTo(view.zoom * 2)),
  zoomOut: () => (inGraph() ? zoomGraph(1 / 1.5) : zoomTo(view.zoom / 2)),
  fit: () => (inGraph() ? fitGraph() : zoomTo(0)),
  timeline: () => togglePane("timeline"),
  graph: () => togglePane("graph"),
  turn: turnGraph,
  theme: toggleTheme,
  help: () => byId("help").togglePopover() && byId("help").focus(),
};

const KEYS = [
  ["Previous or next tick", { "←": "back", "→": "forward" }],
  ["Ten ticks", { "Shift+←": "backTen", "Shift+→": "forwardTen" }],
  ["First or last tick", { Home: "first", End: "last" }],
  ["Play the ticks, or stop", { Space: "play" }],
  ["Next or previous failure", { F: "nextFailure", "Shift+F": "previousFailure" }],
  ["Next or previous halt", { H: "nextHalt", "Shift+H": "previousHalt" }],
  ["Keep those jumps to the selected node, or not", { O: "pin" }],
  [
    "Next or previous change of the selected node",
    { N: "nextChange", "Shift+N": "previousChange" },
  ],
  ["Select a node", { "↑": "up", "↓": "down" }],
  ["Collapse or expand it, or all", { C: "fold", "Shift+C": "foldAll" }],
  ["Search nodes, notes, reasons and values", { "/": "search" }],
  ["Next or previous tick that has the text", { M: "nextMention", "Shift+M": "previousMention" }],
  ["Zoom in, out, or to fit", { "+": "zoomIn", "-": "zoomOut", Z: "fit" }],
  ["Show or hide the graph, or the timeline", { G: "graph", "Shift+G": "timeline" }],
  ["Draw the graph downwards or sideways", { D: "turn" }],
  ["Light or dark", { T: "theme" }],
  ["This help", { "?": "help" }],
];

function pickNeighbour(direction) {
  const [rows, selected] = [view.rows, view.selected ?? -1];
  const id =
    direction > 0 ? rows.find((id) => id > selected) : rows.findLast((id) => id < selected);
  if (id !== undefined) pick(id);
}

let playbackFrame = 0;

function togglePlayback() {
  cancelAnimationFrame(playbackFrame);
  const wasMoving = view.playing || view.following;
  rest();
  if (wasMoving) return;
  update({ playing: true });
  if (view.tick === ticks.length - 1) goTo(0);

  let [owed, then] = [0, performance.now()];
  const advance = (now) => {
    if (!view.playing) return;
    // A hidden tab gets no frames, and should not leap ahead when it comes back.
    owed += (clamp(now - then, 0, 250) / 1000) * byId("speed").value;
    goTo(view.tick + owed);
    [owed, then] = [owed % 1, now];
    if (view.tick === ticks.length - 1) update({ playing: false });
    playbackFrame = requestAnimationFrame(advance);
  };
  playbackFrame = requestAnimationFrame(advance);
}
