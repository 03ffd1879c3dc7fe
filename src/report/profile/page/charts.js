// The pipes' bars, the roofline, and the map of on-chip buffers.

const caption = (text) => element("p", { className: "caption" }, text);
const subheading = (text, detail) => element("h3", {}, text, element("small", {}, detail));

function segment(from, length, background, properties = {}) {
  return element("div", { ...properties, style: { left: `${100 * from}%`, width: `${100 * length}%`, background } });
}

function pipeChart(kernel) {
  const pipeRow = (group, pipe, use) => {
    const lost = (busy) =>
      sum(run.stalls.filter((stall) => stall.busy === busy), ({ name }) => use.stall_us[name] ?? 0);
    const [busy, slowed, idle] = [use.busy_us, lost(true), lost(false)].map((us) => us / group.time_us);
    return element("div", { className: "pipe" },
      element("span", {}, pipe),
      element("div", { className: "bar" },
        segment(0, busy, `color-mix(in srgb, var(--${pipe}) 50%, transparent)`),
        segment(0, Math.max(busy - slowed, 0), `var(--${pipe})`),
        segment(busy, idle, "color-mix(in srgb, var(--stall) 60%, transparent)")),
      element("span", {}, percent(busy)),
      element("small", {}, stallText(use.stall_us, group.time_us)));
  };
  const groupRows = (kind) => {
    const group = kernel[kind];
    const used = Object.entries(group.pipes).filter(([, use]) => use.busy_us > 0);
    return [
      subheading(counted(group.cores, `${kind} core`), time(group.time_us) + (group.cores > 1 ? " on average" : "")),
      ...used.map(([pipe, use]) => pipeRow(group, pipe, use)),
    ];
  };
  return [
    ...["cube", "vector"].filter((kind) => kernel[kind]).flatMap(groupRows),
    caption("Colour is busy time, pale where a stall slows it. Grey is waiting."),
  ];
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// For each kind of core that computes: operations for each byte of Global Memory, and in each microsecond.
function rooflinePoints(kernel) {
  return ["cube", "vector"].flatMap((kind) => {
    const cores = kernel.cores.filter((core) => core.type === kind);
    const operations = sum(cores, (core) => core.operations);
    const traffic = cores.flatMap((core) => core.traffic).filter((each) => each.memory === "GM");
    const moved = sum(traffic, (each) => each.read_bytes + each.written_bytes);
    const peak = kernel.peaks_per_us[`${kind}_operations`];
    if (!operations || !moved || !peak) return [];
    return [{ kind, peak, intensity: operations / moved, rate: operations / kernel.duration_us }];
  });
}

function roofline(kernel) {
  const points = rooflinePoints(kernel);
  if (!points.length) return [caption("No core has both counted arithmetic and copies of Global Memory.")];
  const { global_memory_bytes: memory, l2_bytes: l2 } = kernel.peaks_per_us;
  const decades = (values, margin) => [
    Math.floor(Math.log10(Math.min(...values) / margin)), Math.ceil(Math.log10(Math.max(...values) * margin))];
  const [x0, x1] = decades(points.flatMap((point) => [point.intensity, point.peak / memory, point.peak / l2]), 2);
  const [y0, y1] = decades([memory * 10 ** x0, ...points.flatMap((point) => [point.rate, point.peak])], 1.5);
  const box = { left: 48, right: 412, top: 18, bottom: 172 };
  const x = (value) => box.left + ((Math.log10(value) - x0) / (x1 - x0)) * (box.right - box.left);
  const y = (value) => box.bottom - ((Math.log10(value) - y0) / (y1 - y0)) * (box.bottom - box.top);
  const label = (text, x, y, anchor) => shape("text", { x, y, "text-anchor": anchor }, text);
  const line = (d, colour, more = {}) => shape("path", { d, fill: "none", stroke: `var(--${colour})`, ...more });
  const power = (exponent) => (Math.abs(exponent) > 3 ? `1e${exponent}` : String(Number(`1e${exponent}`)));

  const chart = shape("svg", { viewBox: "0 0 430 204", role: "img", "aria-label": "Roofline" },
    label("10¹² operations a second", 0, 9, "start"),
    label("operations for each byte of Global Memory", (box.left + box.right) / 2, 201, "middle"));
  for (let exponent = x0; exponent <= x1; ++exponent) {
    const at = x(10 ** exponent);
    chart.append(line(`M${at} ${box.top}V${box.bottom}`, "rule"));
    chart.append(label(power(exponent), at, box.bottom + 14, "middle"));
  }
  for (let exponent = y0; exponent <= y1; ++exponent) {
    const at = y(10 ** exponent);
    chart.append(line(`M${box.left} ${at}H${box.right}`, "rule"));
    chart.append(label(power(exponent - 6), box.left - 6, at + 4, "end"));
  }
  const verdicts = points.map(({ kind, peak, intensity, rate }) => {
    const roof = (bandwidth) =>
      `M${box.left} ${y(bandwidth * 10 ** x0)}L${x(peak / bandwidth)} ${y(peak)}H${box.right}`;
    chart.append(
      line(roof(memory), kind, { "stroke-width": 2 }),
      line(roof(l2), kind, { "stroke-dasharray": "4 3" }),
      label(`${kind} peak`, box.right - 4, y(peak) + 13, "end"),
      shape("circle", { cx: x(intensity), cy: y(rate), r: 5, fill: `var(--${kind})`, stroke: "var(--card)" }));
    return `The ${kind} cores reach ${percent(rate / Math.min(peak, memory * intensity))} of their solid roof.`;
  });
  return [chart, caption(`${verdicts.join(" ")} Roofs are the whole chip's, from Global Memory and (dashed) from L2.`)];
}

function bufferMap(kernel) {
  const palette = ["mte2", "vector", "mte3", "scalar", "cube", "mte1", "fixpipe"];
  const memoryRows = (memory) => {
    const owners = new Map(); // by the line that allocates
    const segments = memory.buffers.map((buffer) => {
      const key = placeName(buffer);
      const colour = `var(--${buffer.file ? palette[owners.size % palette.length] : "stall"})`;
      if (!owners.has(key)) owners.set(key, { place: buffer, colour, sizes: [] });
      const size = buffer.end - buffer.begin;
      owners.get(key).sizes.push(size);
      return segment(buffer.begin / memory.capacity_bytes, size / memory.capacity_bytes, owners.get(key).colour, {
        title: `bytes ${buffer.begin}..${buffer.end - 1}${buffer.file ? `, from ${key}` : ""}`,
        onclick: () => choose(buffer),
      });
    });
    const ownerRow = ({ place, colour, sizes }) =>
      element("div", { className: "owner" },
        element("span", {},
          element("span", { className: "swatch", style: { background: colour } }),
          placeLink(place) || "reached by address alone"),
        element("small", {}, `${counted(sizes.length, "buffer")}, ${bytes(sum(sizes, (size) => size))}`));
    const share = percent(memory.used_bytes / memory.capacity_bytes);
    return [
      subheading(memory.name, `${bytes(memory.used_bytes)} of ${bytes(memory.capacity_bytes)} (${share})`),
      element("div", { className: "bar memory" }, ...segments),
      ...[...owners.values()].map(ownerRow),
    ];
  };
  const used = kernel.memories.filter((memory) => memory.used_bytes > 0);
  if (!used.length) return [caption("The first block uses none.")];
  return [...used.flatMap(memoryRows), caption("In the first block, by address.")];
}
