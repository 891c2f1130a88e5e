// Which of the timeline and the graph are shown, how much room each has, and the theme.

const darkPreference = matchMedia("(prefers-color-scheme: dark)");
const PANES = ["timeline", "graph"];

function toggleTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : darkPreference.matches;
  style.colorScheme = dark ? "light" : "dark";
  preferences.set("theme", style.colorScheme);
  update({ palette: readPalette() });
}

function showPanes(panes) {
  const hadFocus = document.querySelector("main").contains(document.activeElement);
  document.body.dataset.panes = panes.join(" ");
  update({ panes });
  measure();
  if (hadFocus) focusNodes();
}

/** Hiding the only pane shows the other. */
function togglePane(pane) {
  const panes = PANES.filter((other) => other !== pane || !shows(pane));
  preferences.set("panes", panes.join(" "));
  showPanes(panes);
}

/** Puts the focus where the keys for nodes and ticks work. */
function focusNodes() {
  byId(shows("timeline") ? "tree" : "graph").focus({ preventScroll: true });
}

function measure() {
  view.height = byId("scroller").clientHeight;
  resize(byId("scales").clientWidth);
}

/** Has a divider set the width of `pane`, through a `property` that the style sheet keeps in bounds. */
function setUpDivider(divider, pane, property) {
  const STEP = 24;
  const room = () => divider.parentElement.clientWidth;
  const set = (width) => divider.parentElement.style.setProperty(property, `${width}px`);
  onDrag(divider, (event) => set(within(pane, event).x));
  divider.addEventListener("keydown", (event) => {
    const width = pane.offsetWidth;
    const widths = { ArrowLeft: width - STEP, ArrowRight: width + STEP, Home: 0, End: room() };
    if (!(event.key in widths)) return;
    event.preventDefault();
    set(widths[event.key]);
  });
  const announce = () => (divider.ariaValueNow = Math.round((100 * pane.offsetWidth) / room()));
  new ResizeObserver(announce).observe(pane);
}

function setUpPanes() {
  const roomForBoth = innerWidth >= (byId("live") ? 1100 : 1400);
  const chosen = PANES.filter((pane) => preferences.get("panes")?.includes(pane));
  showPanes(chosen.length > 0 ? chosen : roomForBoth ? PANES : ["timeline"]);
  setUpDivider(byId("splitter"), byId("finder"), "--chosen-names");
  setUpDivider(byId("graph-splitter"), byId("timeline-pane"), "--chosen-timeline");

  const sizes = new ResizeObserver(measure);
  for (const id of ["scales", "scroller"]) sizes.observe(byId(id));
  darkPreference.addEventListener("change", () => update({ palette: readPalette() }));
}
