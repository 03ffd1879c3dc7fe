// What the parts of the report share: the run's data, the wording of figures, and the chosen source line.
"use strict";

const byId = (id) => document.getElementById(id);
const readData = (id) => JSON.parse(byId(id).textContent);
const run = readData("run");
const sources = new Map(run.sources.map((source) => [source.file, source]));

// Strings among the children become text, and never markup.
function element(tag, { style, ...properties }, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  node.append(...children);
  return node;
}

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const figure = (value) =>
  value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
const time = (us) => (us > 0 && us < 1 ? `${figure(us * 1000)} ns` : `${figure(us)} µs`);
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const bytes = (count) => (count < 1024 ? `${count} B` : `${figure(count / 1024)} KB`);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// A place is anything with a file and a line.
const placeName = (place) => `${sources.get(place.file)?.name ?? place.file}:${place.line}`;
const samePlace = (a, b) => a?.file === b?.file && a?.line === b?.line;

// Tells the listing and the timeline of a place, or of null. The one that it comes from does not move.
function choose(place, from) {
  document.dispatchEvent(new CustomEvent("choose", { detail: { place, from } }));
}

function onChoice(listener) {
  document.addEventListener("choose", ({ detail }) => listener(detail.place, detail.from));
}

function placeLink(place) {
  if (!place.file) return "";
  const onclick = () => {
    choose(place);
    byId("listing").scrollIntoView({ block: "nearest" });
  };
  return element("button", { className: "place", onclick }, placeName(place));
}

// As in "flag 60%, latency 12%".
function stallText(stallUs, wholeUs) {
  return Object.entries(stallUs)
    .filter(([, us]) => us >= 0.005 * wholeUs)
    .sort((a, b) => b[1] - a[1])
    .map(([reason, us]) => `${reason} ${percent(us / wholeUs)}`)
    .join(", ");
}
