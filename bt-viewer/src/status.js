// The line above the panels: what is running, and what the jumps keep to.

const pathTo = (id) => [...ancestors(id)].reverse().concat(id);
const pathWords = (ids) => ids.map((id) => nodes[id].label).join(" › ");

/** A heading, the nodes above, and the nodes at the end of the path. */
function describePath() {
  const MOST_LEAVES = 6;
  if (isGap(view.tick)) return ["Not recorded."];
  const crash = crashOf(view.tick);
  const leaves = crash === undefined ? runningLeaves() : [crash];
  if (leaves.length === 0) {
    const end = view.now.marks.get(0)?.at(-1);
    const how = { [SUCCESS]: "succeeded", [FAILURE]: "failed", [HALTED]: "was halted" }[end];
    return [how ? `Nothing is running: the tree ${how}.` : "Nothing is running."];
  }
  const above = pathTo(leaves[0]).filter((id) => leaves.every((leaf) => isBelow(leaf, id)));
  const names = leaves.slice(0, MOST_LEAVES).map((id) => nodes[id].label);
  if (leaves.length > MOST_LEAVES) names.push(`${formatCount(leaves.length - MOST_LEAVES)} more`);
  const arrow = above.length > 0 ? " › " : "";
  const heading =
    crash === undefined ? "Running: " : isStuck(view.tick) ? "Stuck in: " : "Crashed in: ";
  return [heading, pathWords(above), arrow + names.join(", ") + otherSuspects(view.tick)];
}

function setUpStatus() {
  whenChanged(
    () => [view.now],
    () => {
      const parts = describePath();
      [...byId("path").children].forEach((part, index) => (part.textContent = parts[index] ?? ""));
      byId("path").title = parts.join("");
    },
  );
  whenChanged(
    () => [scopeName()],
    () => {
      byId("scope").hidden = scopeName() === undefined;
      byId("scope-name").textContent = `Jumps keep to ${scopeName()}`;
    },
  );
  byId("scope").addEventListener("click", () => {
    COMMANDS.widen();
    focusNodes();
  });
}
