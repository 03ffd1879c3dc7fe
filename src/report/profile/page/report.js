// Fills the page: what belongs to the run once, and the rest for the launch that the address names.

const timeline = new Timeline();
const listing = new Listing();
const plainItem = (text) => element("li", { className: "soft" }, text);

function message(badge, tone, headline, details) {
  const placed = (item) => [placeLink(item), item.file ? "  " : "", item.message];
  return element("li", {},
    element("span", { className: `badge ${tone}` }, badge),
    element("div", {},
      ...placed(headline), element("small", {}, `  [${headline.kind}]`),
      ...details.map((detail) => element("div", { className: "soft" }, ...placed(detail)))));
}

function showRun() {
  const repeated = run.launches > run.totals.length;
  byId("launches").append(...run.detailed.map(({ launch, name, duration_us }) =>
    element("button", { title: name, onclick: () => (location.hash = launch) },
      element("span", {}, name),
      element("small", {}, time(duration_us) + (repeated ? `, launch ${launch}` : "")))));

  const findings = run.report.findings.filter((finding) => !finding.suppressed);
  const suppressed = run.report.findings.length - findings.length;
  for (const finding of findings) {
    const kernel = finding.kernel ? [{ message: `kernel ${finding.kernel}` }] : [];
    byId("findings").append(message(finding.severity, finding.severity, finding, [...finding.notes, ...kernel]));
  }
  if (suppressed) byId("findings").append(plainItem(`${counted(suppressed, "finding")} suppressed.`));
  if (!run.report.findings.length) byId("findings").append(plainItem("None."));

  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  byId("totals-section").hidden = run.launches === 1;
  byId("totals").append(
    row("th", ["Kernel", "Launches", "Total", "Shortest", "Longest"]),
    ...run.totals.map((total) =>
      row("td", [total.name, total.launches, ...[total.total_us, total.least_us, total.most_us].map(time)])));
}

function showLaunch() {
  const index = Math.max(run.detailed.findIndex(({ launch }) => `#${launch}` === location.hash), 0);
  const { kernel, timeline: tracks } = readData(`launch-${run.detailed[index].launch}`);
  [...byId("launches").children].forEach((button, i) => button.setAttribute("aria-current", i === index));
  document.title = `${kernel.name} - ascsim profile`;
  byId("name").textContent = kernel.name;
  const figures = {
    "Predicted duration": time(kernel.duration_us),
    Bottleneck: kernel.bottleneck,
    Blocks: kernel.blocks,
    "Memory at work": percent(kernel.memory_us / kernel.duration_us),
    Chip: kernel.chip.model,
  };
  byId("figures").replaceChildren(...Object.entries(figures).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value))));

  byId("advice-section").hidden = !kernel.advice.length;
  byId("advice").replaceChildren(...kernel.advice.map((advice) =>
    message(`saves about ${time(advice.gain_us)} (${percent(advice.gain_us / kernel.duration_us)})`, "", advice,
      [{ message: advice.fix }])));
  const notes = [...kernel.notes, ...run.omissions];
  byId("notes-section").hidden = !notes.length;
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
  byId("pipes").replaceChildren(...pipeChart(kernel));
  byId("roofline").replaceChildren(...roofline(kernel));
  byId("buffers").replaceChildren(...bufferMap(kernel));
  listing.show(kernel);
  timeline.show(kernel, tracks);
}

showRun();
showLaunch();
addEventListener("hashchange", showLaunch);
