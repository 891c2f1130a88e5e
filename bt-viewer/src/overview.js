// The strip that shows all the ticks at once, with the places that jumps go to.

/** The ticks at which a node in scope begins to have `mark`, no closer than can be told apart. */
function startsInScope(mark) {
  const ids = scope();
  if (!ids) return trouble[mark];
  const starts = new Stretches();
  const apart = Math.floor(2 / fittingZoom());
  for (let tick = -1; (tick = nearestStart(ids, mark, tick, 1)) < ticks.length; tick += apart) {
    starts.add(tick, tick + 1);
  }
  return starts;
}

function drawOverview(halts, failures) {
  const canvas = byId("overview");
  const [context, height, zoom] = [blankCanvas(canvas), canvas.clientHeight, fittingZoom()];
  const bar = (color, start, end, top, height) => {
    context.fillStyle = view.palette[color];
    fillBar(context, start * zoom, end * zoom, top, height);
  };
  const cover = (stretches, visit) => stretches?.cover(0, ticks.length, 2 / zoom, visit);

  cover(view.search?.ticks, (start, end) => bar("found", start, end, 0, height));
  if (view.zoom > zoom) {
    context.globalAlpha = 0.3;
    bar("running", view.left, view.left + ticksInView(), 0, height);
    context.globalAlpha = 1;
  }
  cover(gaps, (start, end) => drawGap(context, start * zoom, end * zoom, height));
  cover(halts, (start, end) => bar("halted", start, end, 4, 6));
  cover(failures, (start, end) => bar("failure", start, end, 12, 6));
  const middle = view.tick + 0.5 - 1 / zoom;
  bar("text", middle, middle, 0, height);
}

function setUpOverview() {
  const canvas = byId("overview");
  let starts = [];
  whenChanged(
    () => [...scopeInputs(), view.width],
    () => (starts = [HALTED, FAILURE].map(startsInScope)),
  );
  whenChanged(
    () => [...scaleInputs(), view.tick, starts],
    () => drawOverview(...starts),
  );
  onDrag(canvas, (event) => scrubTo(within(canvas, event).x / fittingZoom(), 0.5));
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
