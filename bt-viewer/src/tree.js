// The names at the left. Only the rows in sight exist.

const ROW = parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--row"));
const MARKS_IN_A_ROW = 5;

const firstRowInSight = () => Math.floor(view.scroll / ROW);
const rowsInSight = () =>
  view.rows.slice(firstRowInSight(), Math.ceil((view.scroll + view.height) / ROW));

function makeRow(id, index) {
  const node = nodes[id];
  const row = element(
    "div",
    view.matches?.has(id) ? "row match" : "row",
    element("span", "indent"),
    element("span", "twisty"),
    element("span", "symbol", node.symbol),
    element("span", "label", nodeTitle(node)),
    element("span", "aside"),
    element("span", "status"),
  );
  Object.assign(row, { id: `node-${id}`, role: "treeitem", ariaLevel: node.depth + 1 });
  row.title = `${node.label}\n${node.location}`;
  row.dataset.node = id;
  if (hasChildren(id)) row.ariaExpanded = !view.collapsed.has(id);
  row.style.top = `${(firstRowInSight() + index) * ROW}px`;
  row.style.setProperty("--depth", node.depth);
  return row;
}

/** Drops the rows that have left sight and adds those that have come into it, in order. */
function fillSight(tree) {
  const ids = rowsInSight();
  const kept = new Map();
  for (const row of tree.querySelectorAll("[data-node]")) {
    const id = Number(row.dataset.node);
    if (ids.includes(id)) kept.set(id, row);
    else row.remove();
  }
  ids.reduceRight(
    (next, id, index) => kept.get(id) ?? tree.insertBefore(makeRow(id, index), next),
    null,
  );
}

function showStatus(row) {
  const id = Number(row.dataset.node);
  const { label, source } = nodes[id];
  const marks = (view.now.marks.get(id) ?? []).slice(-MARKS_IN_A_ROW);
  const inside = hiddenTrouble(id);
  const live = inside ? remarkOf(id)[0] : remarksOf(id);

  row.ariaSelected = id === view.selected;
  row.classList.toggle("idle", marks.length === 0);
  row.classList.toggle("breaks", view.breakpoints.has(id));
  const aside = row.querySelector(".aside");
  aside.classList.toggle("live", live !== "");
  aside.classList.toggle("reason", view.now.reasons.has(id) || inside?.mark >= FAILURE);
  const text = live || (source === label || !hasChildren(id) ? "" : source);
  if (aside.textContent !== text) aside.textContent = aside.title = text;

  const status = row.querySelector(".status");
  if (status.dataset.marks !== marks.join()) {
    status.dataset.marks = marks.join();
    status.replaceChildren(...marks.map((mark) => markWord(mark)));
  }
}

function setUpTree() {
  const [tree, scroller] = [byId("tree"), byId("scroller")];

  whenChanged(
    () => [view.rows],
    () => {
      tree.replaceChildren(
        view.rows.length === 0 ? element("p", "row muted", "No node matches.") : "",
      );
      tree.style.height = `${view.rows.length * ROW}px`;
      const deepest = view.rows.reduce((depth, id) => Math.max(depth, nodes[id].depth), 1);
      tree.style.setProperty("--deepest", deepest);
      view.scroll = scroller.scrollTop;
    },
  );
  whenChanged(
    () => [view.revealed, view.panes],
    () => {
      const top = view.rows.indexOf(view.revealed?.id) * ROW;
      if (top < 0) return;
      scroller.scrollTop = clamp(scroller.scrollTop, top + ROW - scroller.clientHeight, top);
      view.scroll = scroller.scrollTop;
    },
  );
  whenChanged(
    () => [view.selected],
    () => {
      if (view.selected === null) tree.removeAttribute("aria-activedescendant");
      else tree.setAttribute("aria-activedescendant", `node-${view.selected}`);
    },
  );
  const layout = () => [view.rows, view.scroll, view.height];
  whenChanged(layout, () => fillSight(tree));
  whenChanged(
    () => [...layout(), view.now, view.selected, view.breakpoints],
    () => tree.querySelectorAll("[data-node]").forEach(showStatus),
  );

  scroller.addEventListener("scroll", () => update({ scroll: scroller.scrollTop }));
  tree.addEventListener("click", ({ target, detail }) => {
    const row = target.closest("[data-node]");
    if (!row) return;
    const id = Number(row.dataset.node);
    const folds = hasChildren(id) && (target.matches(".twisty") || detail === 2);
    if (folds) toggle(id);
    else pick(id);
  });
}
