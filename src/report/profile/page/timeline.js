// The timeline: a canvas with a row for each pipe of each core, which draws only what is in view.

// One pipe of one core. Its spans are unpacked when they are first needed.
class Track {
  constructor({ core, pipe, load, spans }) {
    Object.assign(this, { core, pipe, load, packed: spans });
  }

  get spans() {
    const packed = this.packed;
    return (this.unpacked ??= Array.from({ length: packed.length / 4 }, (_, i) => ({
      start: packed[4 * i] / 1000,
      end: (packed[4 * i] + packed[4 * i + 1]) / 1000,
      line: packed[4 * i + 2],
      stall: run.stalls[packed[4 * i + 3]]?.name,
    })));
  }
}

class Timeline {
  static labels = 124; // pixels
  static axis = 22;

  constructor() {
    this.frame = byId("timeline");
    [this.canvas, this.spacer] = this.frame.children;
    this.listen();
    onChoice((place, from) => {
      this.chosen = place && this.kernel.lines.map((line) => samePlace(line, place));
      if (!this.chosen?.includes(true)) this.chosen = null;
      if (this.chosen && from !== this) this.reveal();
      this.draw();
    });
  }

  show(kernel, timeline) {
    Object.assign(this, { kernel, binUs: timeline.bin_us, chosen: null });
    this.tracks = timeline.tracks.map((track) => new Track(track));
    byId("cap").textContent = kernel.dropped_spans
      ? `Capped at ${counted(kernel.spans, "span")}; after them, the height of a pale bar is the pipe's busy share.`
      : "Grey bars are stalls.";
    this.frame.scrollTop = 0;
    this.setView(0, kernel.duration_us);
  }

  get width() { return Math.max(this.frame.clientWidth - Timeline.labels, 1); }
  get height() { return this.frame.clientHeight - Timeline.axis; }
  get rowHeight() { return clamp(Math.floor(this.height / this.tracks.length), 16, 90); }
  timeAt(x) { return this.start + ((x - Timeline.labels) / this.width) * this.length; }

  setView(start, length) {
    this.length = clamp(length, 0.01, this.kernel.duration_us);
    this.start = clamp(start, 0, this.kernel.duration_us - this.length);
    this.draw();
  }

  zoom(factor, around = this.start + this.length / 2) {
    const length = clamp(this.length / factor, 0.01, this.kernel.duration_us);
    this.setView(around - ((around - this.start) * length) / this.length, length);
  }

  // Moves to the chosen line's first span, unless one is in view.
  reveal() {
    const [top, bottom] = this.rowsInView();
    const isChosen = (span) => this.chosen[span.line];
    if (this.tracks.slice(top, bottom).some((track) => this.spansInView(track).some(isChosen))) return;
    const row = this.tracks.findIndex((track) => track.spans.some(isChosen));
    if (row < 0) return;
    this.frame.scrollTop = row * this.rowHeight - this.height / 2;
    this.setView(this.tracks[row].spans.find(isChosen).start - this.length / 2, this.length);
  }

  rowsInView() {
    const top = this.frame.scrollTop;
    return [Math.floor(top / this.rowHeight), Math.ceil((top + this.height) / this.rowHeight)];
  }

  spansInView(track) {
    return track.spans.filter((span) => span.end >= this.start && span.start <= this.start + this.length);
  }

  listen() {
    const canvas = this.canvas;
    const fit = () => this.setView(0, Infinity);
    const pan = (share) => this.setView(this.start + share * this.length, this.length);
    byId("zoom-in").onclick = () => this.zoom(2);
    byId("zoom-out").onclick = () => this.zoom(0.5);
    byId("zoom-fit").onclick = fit;
    this.frame.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(this.frame);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.draw();
    canvas.onwheel = (event) => {
      if (event.ctrlKey || event.metaKey) {
        this.zoom(Math.exp(-clamp(event.deltaY, -50, 50) / 100), this.timeAt(event.offsetX));
      } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        pan(event.deltaX / this.width);
      } else {
        return;
      }
      event.preventDefault();
    };
    const keys = {
      "+": () => this.zoom(2), "=": () => this.zoom(2), "-": () => this.zoom(0.5), 0: fit,
      ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2), Escape: () => choose(null),
    };
    canvas.onkeydown = (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      keys[event.key]();
      event.preventDefault();
    };
    canvas.ondblclick = (event) => this.zoom(4, this.timeAt(event.offsetX));

    let drag = null;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      drag = { x: event.clientX, y: event.clientY, start: this.start, top: this.frame.scrollTop, moved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      this.showTip(drag ? "" : this.describe(event), event);
      if (!drag) return;
      const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
      drag.moved ||= Math.hypot(right, down) > 3;
      if (!drag.moved) return;
      this.frame.scrollTop = drag.top - down;
      this.setView(drag.start - (right / this.width) * this.length, this.length);
    };
    canvas.onpointerup = (event) => {
      if (drag && !drag.moved) choose(this.kernel.lines[this.under(event).span?.line] ?? null, this);
      drag = null;
    };
    canvas.onpointercancel = () => (drag = null);
    canvas.onpointerleave = (event) => this.showTip("", event);
  }

  under({ offsetX, offsetY }) {
    if (offsetX < Timeline.labels || offsetY < Timeline.axis) return {};
    const track = this.tracks[Math.floor((offsetY - Timeline.axis + this.frame.scrollTop) / this.rowHeight)];
    const at = this.timeAt(offsetX);
    const within = (slack) => track?.spans.find((span) => span.start - slack <= at && at <= span.end + slack);
    return { track, at, span: within(0) ?? within((2 * this.length) / this.width) };
  }

  describe(event) {
    const { track, at, span } = this.under(event);
    if (!track) return "";
    const core = this.kernel.cores[track.core];
    const where = `${core.type} core ${core.index}, ${track.pipe}`;
    if (!span) {
      const load = at > (track.spans.at(-1)?.end ?? 0) ? track.load[Math.floor(at / this.binUs)] : undefined;
      return load === undefined ? "" : `${where}\n${load}% busy over ${time(this.binUs)}`;
    }
    const line = this.kernel.lines[span.line];
    const what = span.stall ? `stall: ${span.stall}` : line.call || "busy";
    const place = line.file ? `\n${placeName(line)}` : "";
    return `${where}\n${what}, for ${time(span.end - span.start)} from ${time(span.start)}${place}`;
  }

  showTip(text, event) {
    const tip = Object.assign(byId("tip"), { textContent: text, hidden: !text });
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24)}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
  }

  draw() {
    this.spacer.style.height = `${Math.max(this.tracks.length * this.rowHeight - this.height, 0)}px`;
    this.canvas.width = this.frame.clientWidth * devicePixelRatio;
    this.canvas.height = this.frame.clientHeight * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const style = getComputedStyle(this.frame);
    const colours = {};
    const scale = this.width / this.length;
    const view = {
      pen,
      width: this.frame.clientWidth,
      rowHeight: this.rowHeight,
      x: (us) => Timeline.labels + (us - this.start) * scale,
      use: (name) => (pen.fillStyle = colours[name] ??= style.getPropertyValue(`--${name}`)),
    };
    const [top, bottom] = this.rowsInView();
    this.tracks.slice(top, bottom).forEach((track, i) => {
      const y = Timeline.axis + (top + i) * view.rowHeight - this.frame.scrollTop;
      this.drawLabels(view, track, y, track.core !== this.tracks[top + i - 1]?.core);
      this.drawLoad(view, track, y);
      this.drawSpans(view, track, y);
    });
    this.drawAxis(view);
    const digits = clamp(2 - Math.floor(Math.log10(this.length)), 0, 4);
    byId("range").textContent = `${this.start.toFixed(digits)} to ${(this.start + this.length).toFixed(digits)} µs.`;
  }

  drawLabels({ pen, use, width, rowHeight }, track, y, startsCore) {
    use(track.core % 2 ? "band" : "card");
    pen.fillRect(0, y, width, rowHeight);
    if (startsCore) {
      const core = this.kernel.cores[track.core];
      use("rule");
      pen.fillRect(0, y, width, 1);
      use("ink");
      pen.fillText(`${core.type} ${core.index}`, 6, y + rowHeight / 2);
    }
    use(track.pipe);
    pen.fillText(track.pipe, 74, y + rowHeight / 2);
  }

  drawLoad({ pen, use, x, rowHeight }, track, y) {
    const from = Math.max(track.spans.at(-1)?.end ?? 0, this.start);
    use(track.pipe);
    pen.globalAlpha = this.chosen ? 0.2 : 0.45;
    track.load.forEach((load, bin) => {
      const left = Math.round(x(Math.max(bin * this.binUs, from)));
      const right = Math.round(x(Math.min((bin + 1) * this.binUs, this.start + this.length)));
      const height = ((rowHeight - 4) * Math.min(load, 100)) / 100;
      if (right > left) pen.fillRect(left, y + rowHeight - 2 - height, right - left, height);
    });
    pen.globalAlpha = 1;
  }

  drawSpans({ pen, use, x, width, rowHeight }, track, y) {
    const middle = y + rowHeight / 2;
    const tall = rowHeight >= 30;
    for (const span of this.spansInView(track)) {
      const chosen = this.chosen?.[span.line];
      const left = Math.max(x(span.start), Timeline.labels);
      const length = Math.min(x(span.end), width) - left;
      const height = span.stall ? 4 : Math.min(rowHeight - 3, 40);
      pen.globalAlpha = this.chosen && !chosen ? 0.25 : 1;
      use(!span.stall ? track.pipe : chosen ? "soft" : "stall");
      pen.fillRect(left, middle - height / 2, length > 4 ? length - 1 : Math.max(length, chosen ? 1 : 0.2), height);
      const label = span.stall ? tall && span.stall : this.kernel.lines[span.line].call;
      if (!label || length < 20 || pen.measureText(label).width > length - 6) continue;
      use(span.stall ? "soft" : "card");
      pen.fillText(label, left + 3, span.stall ? middle - 9 : middle + 1);
    }
    pen.globalAlpha = 1;
  }

  drawAxis({ pen, use, x, width }) {
    use("band");
    pen.fillRect(0, 0, width, Timeline.axis);
    const least = (this.length * 80) / this.width;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => power * factor >= least);
    const digits = Math.max(0, -Math.floor(Math.log10(step)));
    use("soft");
    pen.fillText("µs", 74, Timeline.axis / 2);
    for (let tick = Math.ceil(this.start / step); tick * step <= this.start + this.length; ++tick) {
      const at = Math.round(x(tick * step));
      pen.fillRect(at, 6, 1, Timeline.axis - 6);
      pen.fillText((tick * step).toFixed(digits), at + 4, Timeline.axis / 2);
    }
  }
}
