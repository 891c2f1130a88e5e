// Looking for a text in the tree, and in all that was said during the run.

class Search {
  #needle;
  /** How many ticks need no second look. The last may still grow. */
  #read = 0;
  /** The nodes whose label or source has the text, or that said it in some tick. */
  nodes;
  /** The ticks in which a note or a node said it. */
  ticks = new Stretches();

  constructor(needle) {
    this.#needle = needle;
    const found = nodes.filter((node) => [node.label, node.source, node.arm].some(this.finds));
    this.nodes = new Set(found.map(({ id }) => id));
    this.catchUp();
  }

  finds = (text) => text?.toLowerCase().includes(this.#needle);
  findsNamed = (parts) => this.finds(parts.join(" = "));

  get onlyNotes() {
    return this.nodes.size === 0 && this.ticks.count > 0;
  }

  /** The nodes that said it in a tick. */
  speakers(tick) {
    const found = [];
    for (const list of textsOf(tick)) {
      for (const [id, ...parts] of list) if (this.findsNamed(parts)) found.push(id);
    }
    return found;
  }

  /** Looks through the ticks that are new to it. */
  catchUp() {
    for (let tick = this.#read; tick < ticks.length; tick++) {
      const speakers = this.speakers(tick);
      for (const id of speakers) this.nodes.add(id);
      if (speakers.length > 0 || notesOf(tick).some(this.findsNamed))
        this.ticks.add(tick, tick + 1);
    }
    this.#read = ticks.length - 1;
  }

  forget(count) {
    this.ticks.forget(count);
    this.#read = Math.max(0, this.#read - count);
  }
}
