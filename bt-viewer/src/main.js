document.title = treeName ? `${treeName} · pleach trace` : document.title;

function summary() {
  const [first, last] = [numbers[0], lastNumber];
  const dropped = last - first + 1 - (ticks.length - gaps.count);
  const kept = first === 1 ? plural(last, "tick") : tickRange(first, last).toLowerCase();
  const parts = [plural(nodes.length, "node"), kept];
  if (dropped > 0) parts.push(`${formatCount(dropped)} dropped`);
  if (crashOf(ticks.length - 1) !== undefined) parts.push(markName(CRASHED, ticks.length - 1));
  return parts.join(", ");
}

if (ticks.length === 0) {
  for (const part of document.querySelectorAll("header, main, #status, footer")) part.remove();
  byId("empty").hidden = false;
} else {
  byId("name").textContent = treeName;
  const summarize = () => (byId("summary").textContent = byId("summary").title = summary());
  summarize();
  whenChanged(() => [view.revision], summarize);
  view.palette = readPalette();
  setUpPanes();
  listRows();
  setUpTree();
  setUpTimeline();
  setUpOverview();
  setUpGraph();
  setUpDetails();
  setUpStatus();
  setUpControls();
  setUpAddress();
}
