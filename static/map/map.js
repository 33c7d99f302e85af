// The map of a collection. #listing, which htmx replaces, says what it is to show.

import { bytes, fetchChart, titleStore } from "./chart.js";
import { dotRadius, inSight, nearest, paintDots, paintHaze } from "./dots.js";
import { listen } from "./gestures.js";
import { makeLook } from "./look.js";
import { paintNames } from "./names.js";
import { View } from "./view.js";

// If painting the points takes longer, a gesture moves the last picture until it rests.
const FRAME_MS = 10;
const REST_MS = 120;
const GLIDE_MS = 450;
const MOST_TITLED = 70;
const PICTURE_RATIO = 3;

const figure = document.getElementById("map");
const canvas = figure.querySelector("canvas");
const tip = figure.querySelector(".tip");
const selectButton = figure.querySelector("[data-map=select]");
const titles = titleStore(figure.dataset.titles);
const dots = { canvas: new OffscreenCanvas(1, 1), view: null, look: null, cost: 0 };

let chart, look, view, shown, region, resting, frame, glide;
let nameBoxes = [];
let pointed = -1;

// Painting

function paint(target, ratio, layer) {
  const context = target.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.fillStyle = look.paper;
  context.fillRect(0, 0, view.width, view.height);
  paintHaze(context, look.haze, view);
  const grown = view.scale / layer.view.scale;
  const corner = view.toScreen(...layer.view.toMap(0, 0));
  context.drawImage(layer.canvas, ...corner, layer.view.width * grown, layer.view.height * grown);
  Object.assign(context, { strokeStyle: look.muted, lineWidth: 1.5 });
  if (region) {
    const [left, top, right, bottom] = region;
    const sides = [right - left, bottom - top].map((length) => length * view.scale);
    context.strokeRect(...view.toScreen(left, top), ...sides);
  }
  if (pointed >= 0) {
    const radius = dotRadius(chart.x.length, view) + 4;
    context.beginPath();
    context.arc(...view.toScreen(chart.x[pointed], chart.y[pointed]), radius, 0, 2 * Math.PI);
    context.stroke();
  }
  const titled = closeUp().map((at) => [at, titles.get(chart.keys[at]) ?? ""]);
  return paintNames(context, chart, look, view, titled.filter(([, title]) => title));
}

// The points to write titles beside, once few are in sight.
function closeUp() {
  return (view.scale > 2 * view.side && inSight(chart, view, MOST_TITLED)) || [];
}

function redraw(atRest = false) {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    if (dots.look !== look || (dots.view !== view && (atRest || dots.cost < FRAME_MS))) {
      const began = performance.now();
      paintDots(dots.canvas, chart, look, view, devicePixelRatio);
      Object.assign(dots, { view, look, cost: performance.now() - began });
    }
    nameBoxes = paint(canvas, devicePixelRatio, dots);
    figure.classList.add("drawn");
    clearTimeout(resting);
    if (!atRest) resting = setTimeout(rest, REST_MS);
  });
}

async function rest() {
  if (dots.view !== view) redraw(true);
  if (await titles.fetch(closeUp().map((at) => chart.keys[at]))) redraw(true);
}

function restyle(singled) {
  look = makeLook(figure, chart, { ...shown, singled });
  redraw();
}

function resize() {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (!chart || !width || (width === view?.width && height === view?.height)) return;
  [canvas.width, canvas.height] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  view = new View(width, height).showing(home());
  if (look) redraw(true);
}

// Moving

const home = () => (shown.focus ?? chart).box;

function go(next) {
  glide = null;
  view = next;
  point(-1);
  redraw();
}

function glideTo(goal) {
  if (matchMedia("(prefers-reduced-motion)").matches) return go(goal);
  const [from, began] = [view, performance.now()];
  const step = () => {
    const share = Math.min((performance.now() - began) / GLIDE_MS, 1);
    go(from.towards(goal, 1 - (1 - share) ** 3));
    glide = step;
    if (share < 1) requestAnimationFrame(() => glide === step && step());
  };
  step();
}

// Pointing

const documentAddress = (at) => `${figure.dataset.documents}${chart.keys[at]}/`;

function nameAt([x, y]) {
  const holds = (box) =>
    x >= box.left && x <= box.left + box.width && y >= box.top && y <= box.top + box.height;
  return nameBoxes.find(holds)?.topic;
}

async function point(at) {
  if (at === pointed) return;
  pointed = at;
  tip.hidden = true;
  redraw();
  if (at < 0) return;
  await new Promise((resolve) => setTimeout(resolve, 40)); // a pointer may only be passing
  if (at === pointed) await titles.fetch([chart.keys[at]]);
  if (at !== pointed) return;
  const path = chart.topics[chart.homes[at]]?.path ?? [];
  tip.href = documentAddress(at);
  tip.querySelector("span").textContent = titles.get(chart.keys[at]) || "Open the document";
  tip.querySelector("small").textContent = path.map((topic) => topic.name).join(" › ");
  tip.hidden = false;
  const [x, y] = view.toScreen(chart.x[at], chart.y[at]);
  const left = Math.max(Math.min(x + 12, view.width - tip.offsetWidth - 4), 4);
  const top = y + 14 + tip.offsetHeight < view.height ? y + 14 : y - 14 - tip.offsetHeight;
  tip.style.translate = `${left}px ${top}px`;
}

// Follows an address as the page's own links do.
function visit(address) {
  const link = figure.querySelector(".probe");
  link.addEventListener("htmx:configRequest", ({ detail }) => (detail.path = address), {
    once: true,
  });
  htmx.trigger(link, "visit");
}

const controls = {
  view: () => view,
  go,
  isSelecting: () => selectButton.ariaPressed === "true",
  hover(place) {
    const topic = place && nameAt(place);
    const at = place && !topic ? nearest(chart, look, view, ...place, 10) : -1;
    canvas.classList.toggle("pointing", Boolean(topic) || at >= 0);
    point(at);
  },
  choose(place, { pointerType, ctrlKey, metaKey }) {
    const byTouch = pointerType === "touch";
    const topic = nameAt(place);
    const at = nearest(chart, look, view, ...place, byTouch ? 22 : 10);
    figure.classList.toggle("touched", byTouch);
    if (topic) visit(`${figure.dataset.topics}${topic.id}/${shown.query}`);
    else if (at < 0 || (byTouch && at !== pointed)) point(at); // a finger cannot hover
    else window.open(documentAddress(at), ctrlKey || metaKey ? "_blank" : "_self");
  },
  outline(from, to) {
    const [[x1, y1], [x2, y2]] = [view.toMap(...from), view.toMap(...to)];
    region = [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
    point(-1);
    redraw();
  },
  select() {
    const query = new URLSearchParams(shown.query);
    query.set("region", region.map((value) => value.toFixed(5)).join("_"));
    selectButton.ariaPressed = "false";
    visit(`${shown.path}?${query}`);
  },
};

const buttons = {
  in: () => glideTo(view.zoomed(2)),
  out: () => glideTo(view.zoomed(0.5)),
  home: () => glideTo(view.showing(home())),
  select: () => (selectButton.ariaPressed = String(!controls.isSelecting())),
  async save() {
    const layer = { canvas: new OffscreenCanvas(1, 1), view };
    paintDots(layer.canvas, chart, look, view, PICTURE_RATIO);
    const picture = new OffscreenCanvas(layer.canvas.width, layer.canvas.height);
    paint(picture, PICTURE_RATIO, layer);
    const href = URL.createObjectURL(await picture.convertToBlob());
    Object.assign(document.createElement("a"), { href, download: figure.dataset.picture }).click();
  },
};

// Following the page

async function follow() {
  const listing = document.getElementById("listing");
  const said = listing.dataset;
  const fresh = chart?.address === said.chart ? chart : await fetchChart(said.chart);
  if (!listing.isConnected) return;
  const moved = chart && shown.path !== said.path;
  if (fresh !== chart) point(-1);
  chart = fresh;
  const focus = said.focus ? chart.byId.get(Number(said.focus)) : undefined;
  shown = { focus, lit: said.lit && bytes(said.lit), path: said.path, query: said.query };
  region = said.region ? said.region.split("_").map(Number) : null;
  resize();
  restyle();
  if (moved) glideTo(view.showing(home()));
}

function singleOut({ target, pointerType }) {
  const id = pointerType === "mouse" && target.closest("[data-topic]")?.dataset.topic;
  const topic = id ? chart.byId.get(Number(id)) : undefined;
  if (topic === shown.singled) return;
  shown.singled = topic;
  // Only once the pointer stays, or the map would flicker as it crosses the list.
  setTimeout(() => topic === shown.singled && restyle(topic), topic ? 250 : 80);
}

const complain = (error) => showFailure(error.message);

follow().then(() => {
  listen(canvas, controls);
  figure.addEventListener("click", ({ target }) => buttons[target.closest("button")?.dataset.map]?.());
  document.addEventListener("pointerover", singleOut);
  new ResizeObserver(resize).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => restyle());
}, complain);
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches("#guide, #listing")) follow().catch(complain);
});
