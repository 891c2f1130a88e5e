// Pausing, stepping and breakpoints, where the program allows them.

const breakpoints = () => (lastNews.run === run ? lastNews.breakpoints : []);
const canPause = () => news?.paused !== undefined;
const canBreak = () => view.selected !== null && canPause() && !hasRestarted();
const breaksOn = (when) =>
  breakpoints().some((it) => it.node === view.selected && it.when === when);

function toggleBreakpoint(when) {
  if (canBreak()) debug(breaksOn(when) ? "clear" : "break", { node: view.selected, when });
}

function breakpointButton(breakpoint) {
  const isGone = breakpoint.node === null;
  const text = `${breakpoint.label} ${breakpoint.when}${isGone ? " (not in this tree)" : ""}`;
  const button = element("button", isGone ? "gone" : "", `${text} ×`);
  button.title = button.ariaLabel = `Remove the breakpoint: ${text}`;
  button.addEventListener("click", () => {
    debug(isGone ? "tidy" : "clear", breakpoint);
    byId("pause").focus();
  });
  return button;
}

function showBreakpoints() {
  byId("break-on").hidden = !canBreak();
  byId("break-hint").hidden = view.selected !== null || !canPause();
  byId("break-node").textContent = nodes[view.selected]?.label;
  for (const button of document.querySelectorAll("[data-when]")) {
    button.ariaPressed = breaksOn(button.dataset.when);
  }
}

/** Has the viewer show the tick that the program makes next. */
const andFollow = (order) => () => {
  if (!canPause()) return;
  order();
  follow();
};

function setUpBreakpoints() {
  Object.assign(COMMANDS, {
    pause: andFollow(togglePause),
    step: andFollow(() => debug("step")),
    breakOnFailure: () => toggleBreakpoint("fails"),
    breakOnStart: () => toggleBreakpoint("starts"),
  });
  addKeys("Pause or resume the program, or step it", { P: "pause", S: "step" });
  addKeys("Break when the selected node fails, or starts", {
    B: "breakOnFailure",
    "Shift+B": "breakOnStart",
  });
  for (const id of ["pause", "step"]) byId(id).addEventListener("click", follow);
  for (const button of document.querySelectorAll("[data-when]")) {
    button.addEventListener("click", () => toggleBreakpoint(button.dataset.when));
  }

  whenChanged(
    () => [JSON.stringify(breakpoints())],
    () => {
      byId("breakpoints").replaceChildren(...breakpoints().map(breakpointButton));
      update({ breakpoints: new Set(breakpoints().map(({ node }) => node)) });
    },
  );
  whenChanged(() => [view.selected, news], showBreakpoints);
  whenChanged(
    () => [news?.hit?.length > 0 && numbers.at(-1)],
    () => news?.hit?.length > 0 && view.following && !hasRestarted() && select(news.hit[0].node),
  );
}
