// The line that says how the program is doing.

const formatSeconds = (seconds) =>
  seconds < 120 ? `${seconds} s` : `${formatCount(Math.floor(seconds / 60))} min`;
const hitWords = ({ label, when }) => `${label} ${when === "fails" ? "failed" : "started"}`;

/** A text, its colour, and perhaps the name of a tree to link to, with the link's text. */
let describeState = describeConnection;

function describeConnection() {
  const waited = Math.floor((performance.now() - (askedAt ?? Infinity)) / 1000);
  if (news && waited >= 3) {
    return [`The program has not answered for ${formatSeconds(waited)}.`, "failure"];
  }
  if (isRefused)
    return ["The program has a new token. Open the address that it printed.", "halted"];
  if (!news) return ["The program cannot be reached. Waiting for it to start…", "failure"];
  if (news.tree === undefined) {
    const tree = chosenTree ?? lastNews?.tree;
    return [tree === undefined ? "No tree is being watched yet." : `Waiting for “${tree}”…`];
  }

  const { ended, paused, is_own_pause: isOwnPause, silence, holder, trace } = news;
  if (ended) return ["Ended"];
  const quiet = silence && `No tick for ${formatSeconds(silence.seconds)}`;
  if (silence?.stuck_in.length > 0) {
    const [leaf, path] = [silence.stuck_in.at(-1), silence.stuck_in.join(" › ")];
    const where = `${leaf}${leaf === path ? "" : ` (${path})`}${orItself(silence.suspects)}`;
    return [`${quiet}: stuck in ${where}`, "failure"];
  }
  if (holder) {
    const why = holder.breakpoint ? `: ${hitWords(holder.breakpoint)}` : "";
    return [
      `${paused ? "Paused" : quiet}. “${holder.tree}” holds a pause${why}.`,
      "halted",
      holder.tree,
    ];
  }
  if (paused) return [isOwnPause ? "Paused" : "Paused by the program", "halted"];
  if (!trace) return ["Waiting for the first tick…"];
  return quiet ? [quiet, "halted"] : ["Live", "success"];
}

function showState() {
  const [state, [text, color, tree, linkText = "Go there"]] = [byId("state"), describeState()];
  if (state.title !== text) {
    Object.assign(state, { textContent: text, title: text, className: color ?? "" });
    const href = tree !== undefined && addressOf("", { tree });
    if (href) state.append(" ", Object.assign(element("a", "", linkText), { href }));
  }

  // Once shown they stay, so that nothing moves when the program ends.
  const isPausable = news?.paused !== undefined;
  for (const id of ["debug", "breaks"]) byId(id).hidden &&= !isPausable;
  for (const id of ["pause", "step"]) byId(id).ariaDisabled = !isPausable;
  const action = news?.paused ? "Resume" : "Pause";
  if (byId("pause").textContent !== action) byId("pause").textContent = action;
}
