// The address keeps the tick and the node, so that a link can point at a moment.

function followAddress(hash) {
  const wanted = new URLSearchParams(hash.slice(1));
  const [number, id] = ["tick", "node"].map((key) => parseInt(wanted.get(key), 10));
  rest();
  if (Number.isNaN(number)) COMMANDS.begin();
  else goToNumber(number);
  if (id in nodes) select(id);
  else update({ selected: null, pinned: false });
}

function setUpAddress() {
  // Browsers ration changes of address.
  const INTERVAL = 400;
  const address = () => fragment(view.following ? null : view.tick, view.selected);
  let timer = 0;
  const write = () => {
    clearTimeout(timer);
    timer = 0;
    history.replaceState(null, "", address());
  };
  whenChanged(
    () => [address()],
    () => (timer ||= setTimeout(write, INTERVAL)),
  );
  // The address itself may have been written over since.
  addEventListener("hashchange", ({ newURL }) => followAddress(new URL(newURL).hash));
  addEventListener("click", ({ target }) => {
    if (!target.matches("footer a")) return;
    // Back should return to what the reader is leaving.
    write();
    followAddress(target.hash);
  });
  followAddress(location.hash);
}
