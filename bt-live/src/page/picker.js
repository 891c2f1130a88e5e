// Picking a tree by its name. The list changes only when the reader opens it or types.

const picker = {
  /** Resolves once the list is for the latest text. */
  listing: null,
  names: [],
  active: 0,
};

const currentTree = () => chosenTree ?? lastNews?.tree ?? "";
const pickTree = (tree) => location.assign(addressOf("", { tree }));

function showCurrentTree() {
  if (document.activeElement !== byId("trees")) byId("trees").value = currentTree();
}

function activate(index) {
  picker.active = clamp(index, 0, picker.names.length - 1);
  const options = byId("tree-list").querySelectorAll("[role=option]");
  options.forEach((option, at) => (option.ariaSelected = at === picker.active));
  options[picker.active]?.scrollIntoView({ block: "nearest" });
  byId("trees").setAttribute("aria-activedescendant", options[picker.active]?.id ?? "");
}

function optionFor(name, index) {
  const option = element("div", "", name);
  Object.assign(option, { id: `tree-${index}`, role: "option" });
  option.addEventListener("click", () => pickTree(name));
  return option;
}

function listTrees(like) {
  const listing = ask("trees", { like }).then((text) => {
    if (picker.listing !== listing) return;
    const { names = [], more } = JSON.parse(text) ?? {};
    const none = text === null ? "The program cannot be reached." : "No tree has that name.";
    const hint = more ? "Type a name to find more." : names.length === 0 && none;
    byId("tree-list").replaceChildren(
      ...names.map(optionFor),
      hint ? element("p", "muted", hint) : "",
    );
    [picker.names, byId("tree-list").hidden, byId("trees").ariaExpanded] = [names, false, true];
    activate(like === "" ? names.indexOf(currentTree()) : 0);
  });
  picker.listing = listing;
}

function openList() {
  if (picker.listing) return;
  byId("trees").select();
  listTrees("");
}

function closeList() {
  [picker.listing, byId("tree-list").hidden, byId("trees").ariaExpanded] = [null, true, false];
  byId("trees").value = currentTree();
}

async function onPickerKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
  if (event.key === "Escape") return closeList();
  if (step === undefined || event.isComposing) return;
  event.preventDefault();
  if (!picker.listing) return openList();
  // Keys can come faster than the list.
  await picker.listing;
  if (step !== 0) activate(picker.active + step);
  else if (picker.listing && picker.names.length > 0) pickTree(picker.names[picker.active]);
}

function setUpPicker(field) {
  for (const type of ["focus", "click"]) field.addEventListener(type, openList);
  field.addEventListener("blur", closeList);
  field.addEventListener("input", () => listTrees(field.value));
  field.addEventListener("keydown", onPickerKey);
  // A press would put a caret in the old name, or take the focus and so close the list.
  byId("picker").addEventListener("mousedown", (event) => {
    if (event.target === field && picker.listing) return;
    event.preventDefault();
    field.focus();
  });
  showCurrentTree();
}

setUpPicker(byId("trees"));
