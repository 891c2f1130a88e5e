// Asking the program for its ticks.
//
// The page asks again only once it has dealt with an answer, so a slow page piles nothing up.

/** Milliseconds between questions: while ticks come, while none can, and while the program is gone. */
const INTERVALS = { connected: 50, waiting: 200, lost: 100 };

const query = new URLSearchParams(location.search);
const chosenTree = query.get("tree");
let token = query.get("token");

/** The latest answer, as `news.rs` has it, or null while the program cannot be reached. */
let news = null;
/** The latest answer that was about the tree. It outlasts the program. */
let lastNews = null;
/** When the question that is still open was asked. */
let askedAt = null;
let isRefused = false;

// A hidden tab's own timers are slowed so much that it would miss a crash or a restart.
const alarm = new Worker(
  URL.createObjectURL(
    new Blob(["onmessage = ({ data }) => setTimeout(postMessage, data, 0)"], {
      type: "text/javascript",
    }),
  ),
);

function sleep(milliseconds) {
  alarm.postMessage(milliseconds);
  return new Promise((wake) => (alarm.onmessage = wake));
}

function addressOf(path, parameters) {
  const given = Object.entries({ ...parameters, token }).filter(([, it]) => (it ?? null) !== null);
  return `${path}?${new URLSearchParams(given)}`;
}

/** The text of the answer, or null if there is none. */
async function ask(path, parameters, options) {
  try {
    const signal = AbortSignal.timeout(30_000);
    const response = await fetch(addressOf(path, parameters), { ...options, signal });
    if (path === "ticks") isRefused = response.status === 403;
    return response.ok ? await response.text() : null;
  } catch {
    isRefused = false;
    return null;
  }
}

const debug = (action, { node, when } = {}) =>
  ask("debug", { tree: news?.tree, action, node, when }, { method: "POST" });
const togglePause = () => debug(news?.paused ? "resume" : "pause");

/** Gives a program that has started again the breakpoints that it had. */
async function handOver({ server, tree, breakpoints }) {
  const body = JSON.stringify({ server, tree, breakpoints });
  const headers = { "content-type": "application/json" };
  return (await ask("breakpoints", {}, { method: "POST", headers, body })) !== null;
}

/** Each answer that differs from the one before. `seen()` says what the page has so far. */
async function* answers(seen) {
  const askForTicks = () => ask("ticks", { tree: chosenTree ?? lastNews?.tree, ...seen() });
  const interval = () => INTERVALS[!news ? "lost" : news.ended === false ? "connected" : "waiting"];
  for (let before; ; await sleep(interval())) {
    askedAt = performance.now();
    let text = await askForTicks();
    let answer = JSON.parse(text);
    if (answer && lastNews && answer.server !== lastNews.server) {
      text = (await handOver(lastNews)) ? await askForTicks() : null;
      answer = JSON.parse(text);
    }
    askedAt = null;
    if (text === before) continue;
    [before, news] = [text, answer];
    if (news?.tree !== undefined) lastNews = news;
    yield news;
  }
}

// A new run may have a new token. Once the reader has opened that in one tab, the others go on too.
const tabs = new BroadcastChannel("pleach.token");
tabs.addEventListener("message", ({ data }) => isRefused && (token = data));
if (token !== null) tabs.postMessage(token);
