// Asking the program for its ticks, and the bar that shows how that goes.
//
// The page asks again only once it has dealt with an answer, so a slow page piles nothing up.

/** Milliseconds between questions: while ticks come, while none can, and for the list of trees. */
const INTERVALS = { connected: 50, waiting: 400, names: 1500 };

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const chosenTree = new URLSearchParams(location.search).get("tree");

/** The latest answer, as `shown.rs` wrote it, or null while the program cannot be reached. */
let news = null;

async function ask(path, parameters, method = "GET") {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? null) !== null);
  try {
    const signal = AbortSignal.timeout(30_000);
    const response = await fetch(`${path}?${new URLSearchParams(given)}`, { method, signal });
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}

const debug = (action, breakpoint) =>
  ask("debug", { tree: news?.tree, action, ...breakpoint }, "POST");
const togglePause = () => debug(news?.paused ? "resume" : "pause");

/** Each answer that differs from the one before. `seen()` says what the page has so far. */
async function* answers(seen) {
  for (let before; ; await sleep(news?.ended === false ? INTERVALS.connected : INTERVALS.waiting)) {
    const text = await ask("ticks", { tree: chosenTree ?? news?.tree, ...seen() });
    if (text === before) continue;
    news = JSON.parse((before = text));
    byId("debug").hidden = news?.paused === undefined;
    byId("pause").textContent = news?.paused ? "Resume" : "Pause";
    yield news;
  }
}

function showState(text, color) {
  if (byId("state").textContent !== text) byId("state").textContent = text;
  byId("state").className = color ?? "";
}

function describeConnection() {
  if (!news) return ["The program cannot be reached. Waiting for it to start…", "failure"];
  if (news.tree === undefined) {
    return [chosenTree === null ? "No tree is being watched yet." : `Waiting for “${chosenTree}”…`];
  }
  if (news.ended) return ["Ended"];
  if (news.paused) return ["Paused", "halted"];
  return news.trace ? ["Live", "success"] : ["Waiting for the first tick…"];
}

async function listTrees() {
  const [picker, filter] = [byId("trees"), byId("tree-filter")];
  const like = filter.value;
  const answer = JSON.parse(await ask("trees", { like }));
  if (like !== filter.value || (!answer && picker.length > 0)) return;
  filter.hidden &&= !answer?.more;

  const current = chosenTree ?? news?.tree;
  const names = [...new Set([current ?? [], answer?.names ?? []].flat())];
  const options = names.map((name) => new Option(name, name, name === current));
  const hint = (text, selected) =>
    Object.assign(new Option(text, "", selected), { disabled: true });
  if (current === undefined) options.unshift(hint("Pick a tree", true));
  if (answer?.more) options.push(hint("Type in the filter for more", false));
  const same =
    options.length === picker.length && options.every((it, at) => it.isEqualNode(picker[at]));
  if (!same) picker.replaceChildren(...options);
}

async function keepListingTrees() {
  for (; ; await sleep(INTERVALS.names)) {
    // To filter a crowd, the program has to look at all of it.
    if (byId("tree-filter").value === "" && !document.hidden) await listTrees();
  }
}

async function firstTicks() {
  let listing = null;
  for await (const answer of answers(() => ({}))) {
    showState(...describeConnection());
    listing = listing ? listTrees() : keepListingTrees();
    if (answer?.trace) return answer.trace;
  }
}

byId("trees").addEventListener("change", ({ target }) => {
  location.assign(`?${new URLSearchParams({ tree: target.value })}`);
});
byId("tree-filter").addEventListener("input", listTrees);
byId("pause").addEventListener("click", togglePause);
byId("step").addEventListener("click", () => debug("step"));
byId("data").remove();

const opened = await firstTicks();
