// Getting the ticks with which the viewer starts: the program's, or those of an earlier run.

async function firstTicks() {
  for await (const answer of answers(() => ({}))) {
    showState();
    showCurrentTree();
    if (answer?.trace) return answer.trace;
  }
}

byId("pause").addEventListener("click", togglePause);
byId("step").addEventListener("click", () => debug("step"));
byId("data").remove();

const earlierRun = query.has("run") ? await loadRun(query.get("run")) : undefined;
if (query.has("run") && !earlierRun) location.replace(addressOf("", { tree: chosenTree }));
const opened = earlierRun ?? (await firstTicks());
