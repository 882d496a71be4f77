// The view lives in the address, as `#ANCHOR?NAME=VALUE&…`, so that it survives a reload, a link and Back.

const address = {
  anchor: "",
  settings: new URLSearchParams(),
  /** Steps of one gesture, such as the letters of a word, make one entry in the history. */
  gesture: "",
  timer: 0,
  /** @type {() => void} */
  onChange: () => {},

  /**
   * @param {string} name
   * @returns {string}
   */
  get(name) {
    return this.settings.get(name) ?? "";
  },

  read() {
    const [anchor, ...query] = location.hash.slice(1).split("?");
    [this.anchor, this.settings, this.gesture] = [anchor, new URLSearchParams(query.join("?")), ""];
    clearTimeout(this.timer);
  },

  /**
   * @param {Record<string, string>} changes an empty value is the default
   * @param {string} [gesture]
   */
  set(changes, gesture = "") {
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.settings.set(name, value);
      else this.settings.delete(name);
    }
    this.remember(gesture);
    this.onChange();
  },

  /** @param {string} gesture */
  remember(gesture) {
    const goesOn = gesture !== "" && gesture === this.gesture;
    this.gesture = gesture;
    clearTimeout(this.timer);
    // Browsers limit how often the address may change, and a drag would pass that limit.
    if (goesOn && gesture !== "text") this.timer = setTimeout(() => this.write("replaceState"), 100);
    else this.write(goesOn ? "replaceState" : "pushState");
  },

  /** @param {"pushState" | "replaceState"} how */
  write(how) {
    const query = this.settings.toString();
    const hash = this.anchor || query ? `#${this.anchor}${query && `?${query}`}` : "";
    // A page that was written into a frame has no address of its own, and its history is its host's.
    if (hash === location.hash || location.protocol === "about:") return;
    try {
      history[how](null, "", location.href.split("#")[0] + hash);
    } catch {
      // The view still works. It is only not remembered.
    }
  },
};
