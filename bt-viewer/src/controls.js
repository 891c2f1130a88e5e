// Keys, buttons and fields.

const KEY_NAMES = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  "=": "+",
};
const bindings = new Map();

/** Binds keys to commands, and adds a line to the help. */
function addKeys(text, keys) {
  for (const [key, command] of Object.entries(keys)) bindings.set(key, command);
  const names = Object.keys(keys).map((key) => element("kbd", "", key));
  byId("keys").append(element("dt", "", ...names), element("dd", "", text));
}

/** Whether the key is the browser's, to scroll a panel or the help. */
function scrollsText({ key, target }) {
  if (!["ArrowUp", "ArrowDown", "Home", "End", " "].includes(key)) return false;
  const overflows = (part) => part?.scrollHeight > part?.clientHeight;
  return (
    target.closest("#help") || ["section", "footer"].some((tag) => overflows(target.closest(tag)))
  );
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (target.matches("input, select")) {
    if (key === "Escape" || (key === "Enter" && target.matches("input"))) focusNodes();
    return;
  }
  if ((key === " " && target.matches("button")) || scrollsText(event)) return;
  if (key === "Escape" && !byId("help").matches(":popover-open")) {
    return COMMANDS.widen();
  }

  const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  const command = (event.shiftKey && bindings.get(`Shift+${name}`)) || bindings.get(name);
  if (!command) return;
  event.preventDefault();
  COMMANDS[command]();
}

function setUpButtons() {
  for (const button of document.querySelectorAll("[data-command]")) {
    const { command } = button.dataset;
    const [key] = [...bindings].find(([, bound]) => bound === command);
    button.title = `${button.ariaLabel ?? button.textContent} (${key})`;
    button.addEventListener("click", ({ detail }) => {
      // After a click with the mouse, Space should play and not press the button again.
      if (detail > 0 && button.closest("#graph-pane")) byId("graph").focus();
      else if (detail > 0) focusNodes();
      if (button.ariaDisabled !== "true") COMMANDS[command]();
    });
  }
}

const buttonFor = (command) => document.querySelector(`[data-command=${command}]`);

function showButtonStates() {
  const destinations = {
    nextFailure: () => findStart(FAILURE, 1),
    previousFailure: () => findStart(FAILURE, -1),
    nextHalt: () => findStart(HALTED, 1),
    previousHalt: () => findStart(HALTED, -1),
    nextMention: () => findMention(1),
    previousMention: () => findMention(-1),
  };
  // A button that was really disabled would drop the focus.
  for (const [command, find] of Object.entries(destinations)) {
    buttonFor(command).ariaDisabled = !Number.isFinite(find());
  }
  for (const pane of PANES) buttonFor(pane).ariaPressed = shows(pane);

  const pin = buttonFor("pin");
  const among = view.matches ? "matches" : "all nodes";
  pin.firstChild.textContent = `in ${view.pinned ? nodes[view.selected].label : among}`;
  Object.assign(pin, { ariaPressed: view.pinned, ariaDisabled: view.selected === null });
  Object.assign(byId("play"), { ariaPressed: view.playing, ariaDisabled: view.following });
  byId("fold-all").textContent = view.collapsed.size > 0 ? "Expand" : "Collapse";
  byId("mentions").hidden = !(view.search?.ticks.count > 0);
}

function setUpTickField(field) {
  const show = () => {
    Object.assign(field, { min: numbers[0], max: numbers.at(-1), value: numbers[view.tick] });
    field.style.setProperty("--digits", field.max.length);
  };
  whenChanged(() => [view.now], show);
  whenChanged(
    () => [view.revision],
    () => (field.max = numbers.at(-1)),
  );
  field.addEventListener("focus", rest);
  field.addEventListener("change", () => {
    rest();
    if (field.value !== "") goToNumber(Math.floor(field.valueAsNumber));
    show();
  });
}

function setUpSearchField(field) {
  field.addEventListener("input", () => search(field.value));
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") search("");
    if (key !== "Enter" || !view.search) return;

    // The node whose whole label was typed is singled out from those that only contain it.
    const typed = field.value.trim().toLowerCase();
    const named = view.rows.filter((id) => nodes[id].label.toLowerCase() === typed);
    if (named.length > 0) return (named.length === 1 ? pick : select)(named[0]);

    if (view.search.ticks.has(view.tick)) selectSpeaker();
    else if (Number.isFinite(findMention(1))) COMMANDS.nextMention();
    else if (Number.isFinite(findMention(-1))) COMMANDS.previousMention();
    else if (firstMatch() !== undefined) select(firstMatch());
  });
  whenChanged(
    () => [view.search],
    () => view.search || (field.value = ""),
  );
}

function setUpSpeedField(field) {
  // One who chose with the mouse expects the keys to work as before.
  let byPointer = false;
  field.addEventListener("pointerdown", () => (byPointer = true));
  field.addEventListener("keydown", () => (byPointer = false));
  field.addEventListener("change", () => byPointer && focusNodes());
}

function setUpControls() {
  for (const [text, keys] of KEYS) addKeys(text, keys);
  setUpButtons();
  whenChanged(
    () => [...scopeInputs(), view.tick, view.selected, view.panes, view.playing, view.following],
    showButtonStates,
  );
  setUpTickField(byId("tick"));
  setUpSearchField(byId("search"));
  setUpSpeedField(byId("speed"));
  addEventListener("keydown", onKey);
}
