// The address keeps the tick and the node, so that a link can point at a moment.

/** What the browser keeps with the address. A live page has more to say than it can hold. */
let addressState = () => null;
/** For a page that is about to be reloaded. Its state is lost if the address is written meanwhile. */
let isAddressFinal = false;

/** A whole number, which may be written with its thousands apart, as the page writes it. */
function readNumber(text) {
  const isNumber = /^-?(\d+|\d{1,3}([,._'’\s]\d{3})+)$/.test(text?.trim());
  return isNumber ? Number(text.replace(/[^-\d]/g, "")) : undefined;
}

function followAddress(hash) {
  const wanted = new URLSearchParams(hash.slice(1));
  const [number, id] = ["tick", "node"].map((key) => readNumber(wanted.get(key)));
  rest();
  if (number === undefined) COMMANDS.begin();
  else goToNumber(number);
  if (number === undefined && wanted.has("tick")) {
    update({ notice: `“${wanted.get("tick")}” is not the number of a tick.` });
  }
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
    if (!isAddressFinal) history.replaceState(addressState(), "", address());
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
