// The source listing, with each line's share of all busy time.

class Listing {
  constructor() {
    this.frame = byId("listing");
    byId("files").append(...run.sources.map((source) => element("option", { value: source.file }, source.name)));
    byId("files").onchange = (event) => this.open(event.target.value);
    this.frame.onclick = (event) => {
      const line = this.rows.indexOf(event.target.closest(".row")) + 1;
      const place = { file: this.file, line };
      if (line > 0 && getSelection().isCollapsed) choose(samePlace(place, this.chosen) ? null : place, this);
    };
    onChoice((place, from) => {
      this.chosen = place?.file ? place : null;
      if (this.chosen && from !== this) this.scrollTo(place);
      this.mark();
    });
  }

  show(kernel) {
    Object.assign(this, { kernel, chosen: null, file: undefined });
    // For each file and line: the pipes of all its calls, added up.
    this.heats = new Map();
    for (const line of kernel.lines) {
      const key = placeName(line);
      if (!this.heats.has(key)) this.heats.set(key, { file: line.file, line: line.line, busy: 0, pipes: {} });
      const heat = this.heats.get(key);
      for (const [pipe, use] of Object.entries(line.pipes)) {
        const total = (heat.pipes[pipe] ??= { busy: 0, stalls: {} });
        heat.busy += use.busy_us;
        total.busy += use.busy_us;
        for (const [stall, us] of Object.entries(use.stall_us)) total.stalls[stall] = (total.stalls[stall] ?? 0) + us;
      }
    }
    const heats = [...this.heats.values()];
    this.busy = sum(heats, (heat) => heat.busy);
    this.scrollTo(heats.filter((heat) => heat.file).sort((a, b) => b.busy - a.busy)[0] ?? kernel);
    this.mark();
  }

  open(file) {
    this.file = byId("files").value = file;
    const advised = new Set(this.kernel.advice.filter((advice) => advice.file === file).map((advice) => advice.line));
    this.rows = (sources.get(file)?.lines ?? []).map((text, i) =>
      element("div", { className: advised.has(i + 1) ? "row advised" : "row" },
        this.heatCell(this.heats.get(placeName({ file, line: i + 1 }))),
        element("span", { className: "number" }, i + 1),
        element("code", {}, text)));
    const missing = element("p", { className: "soft" }, "This file could not be read, or is too long to list.");
    this.frame.replaceChildren(...(this.rows.length ? this.rows : [missing]));
    this.mark();
  }

  heatCell(heat) {
    if (!heat?.busy) return element("span", { className: "heat" });
    const share = heat.busy / this.busy;
    const [pipe] = Object.entries(heat.pipes).sort((a, b) => b[1].busy - a[1].busy)[0];
    const background = `color-mix(in srgb, var(--${pipe}) ${8 + 62 * Math.sqrt(share)}%, transparent)`;
    return element("span", { className: "heat", style: { background } }, percent(share));
  }

  scrollTo(place) {
    if (place.file !== this.file) this.open(place.file);
    this.frame.scrollTop = (this.rows[place.line - 1]?.offsetTop ?? 0) - this.frame.clientHeight / 2;
  }

  mark() {
    this.frame.querySelector(".chosen")?.classList.remove("chosen");
    if (!this.chosen) {
      byId("line").textContent = "Each line's share of all busy time. Click one to see it in the timeline.";
      return;
    }
    if (this.chosen.file === this.file) this.rows[this.chosen.line - 1]?.classList.add("chosen");
    const pipes = Object.entries(this.heats.get(placeName(this.chosen))?.pipes ?? {}).map(([pipe, use]) => {
      const stalls = Object.entries(use.stalls).map(([stall, us]) => `, ${stall} ${time(us)}`);
      return `${pipe} busy ${time(use.busy)}${stalls.join("")}`;
    });
    byId("line").textContent = `Line ${this.chosen.line}, over all cores: ${pipes.join("; ") || "no time of its own"}.`;
  }
}
