// Which colour each point and name has. The stylesheet owns the colours, light and dark.

import { makeHaze } from "./dots.js";

const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

function rgb(colour) {
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  return [...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

// Inside a `focus`, its subtopics have the colours. `lit` has a bit for each point that a search
// matched. A topic that is `singled` out alone keeps its colour.
export function makeLook(figure, chart, { focus, lit, singled }) {
  const probe = figure.querySelector(".probe");
  const styled = (name) => {
    probe.className = `probe ${name}`;
    const { color, backgroundColor } = getComputedStyle(probe);
    return { ink: color, dot: rgb(backgroundColor) };
  };
  const faded = styled("");
  const leaders = focus ? [...focus.children, focus] : chart.top;
  const styles = leaders.map((topic) => styled(`hue-${topic.hue}`));
  const inkOf = (topic) =>
    singled && !topic.path.includes(singled)
      ? 0
      : 1 + leaders.findIndex((leader) => topic.path.includes(leader));
  const homeInks = chart.topics.map(inkOf);
  // A match in no topic is lit too.
  const loose = lit && !focus && !singled ? leaders.length + 1 : 0;

  const inks = new Uint16Array(chart.homes.length);
  const inked = new Set();
  let coloured = 0;
  for (let at = 0; at < inks.length; at++) {
    if (lit && !(lit[at >> 3] & (128 >> (at & 7)))) continue;
    inks[at] = chart.homes[at] < 0 ? loose : homeInks[chart.homes[at]];
    if (!inks[at]) continue;
    coloured += 1;
    inked.add(chart.homes[at]);
  }
  const bright = new Set([...inked].flatMap((home) => chart.topics[home]?.path ?? []));
  const look = {
    focus,
    inks,
    coloured,
    colours: [faded.dot, ...styles.map((style) => style.dot), rgb(faded.ink)],
    muted: faded.ink,
    paper: getComputedStyle(figure).backgroundColor,
    nameColour: (topic) => (bright.has(topic) ? styles[inkOf(topic) - 1]?.ink : undefined),
  };
  return { ...look, haze: makeHaze(chart, look) };
}
