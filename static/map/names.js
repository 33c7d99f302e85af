// Writes names on the map: finer ones as it is zoomed, and none across another.

// A topic gives way to its subtopics when its radius is this share of the map's shorter side.
const OPENS_AT = 0.22;
const LINE_LETTERS = 18;
const TITLE_LETTERS = 36;

// Returns the boxes of the names that found room.
export function paintNames(context, chart, look, view, titled) {
  const boxes = [];
  const small = view.side < 480;
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(context, { strokeStyle: look.paper, lineWidth: 4 });

  function write(lines, [x, y], size, weight, colour, shifts, topic) {
    if (x < 0 || y < 0 || x > view.width || y > view.height) return;
    context.font = `${weight} ${size}px system-ui, sans-serif`;
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 6;
    const height = lines.length * size * 1.15 + 2;
    const left = Math.min(Math.max(x - width / 2, 2), view.width - width - 2);
    const box = shifts
      .map((shift) => ({ left, top: y + (shift - 0.5) * height, width, height, topic }))
      .find((tried) => !boxes.some((other) => overlap(tried, other)));
    if (!box) return;
    boxes.push(box);
    context.fillStyle = colour;
    for (const paint of ["strokeText", "fillText"]) {
      context.globalAlpha = paint === "strokeText" ? 0.85 : 1;
      lines.forEach((line, at) =>
        context[paint](line, left + width / 2, box.top + 1 + (at + 0.5) * size * 1.15),
      );
    }
  }

  for (const topic of named(chart, look, view)) {
    const ink = look.nameColour(topic);
    const leads = ink && topic.path.length <= (look.focus?.path.length ?? 0) + 1;
    const size = (leads ? 13.5 : 12.5) - (small ? 2 : 0);
    const place = view.toScreen(topic.x, topic.y);
    const shifts = [0, -0.5, 0.5, -1, 1];
    write(wrapped(topic.name), place, size, ink ? 650 : 400, ink ?? look.muted, shifts, topic);
  }
  for (const [at, title] of titled) {
    const text = title.length > TITLE_LETTERS ? `${title.slice(0, TITLE_LETTERS - 1)}…` : title;
    write([text], view.toScreen(chart.x[at], chart.y[at]), 11, 400, look.muted, [0.9, -0.9]);
  }
  return boxes.filter((box) => box.topic);
}

// The topics to name at this zoom, the most important first.
function named(chart, look, view) {
  const zoomed = view.scale > 1.2 * view.showing((look.focus ?? chart).box).scale;
  const opens = (topic) =>
    look.focus?.path.includes(topic) || (zoomed && topic.radius * view.scale > OPENS_AT * view.side);
  const shown = (topic) =>
    topic.children.length && opens(topic) ? topic.children.flatMap(shown) : [topic];
  const rank = (topic) => topic.size * (look.nameColour(topic) ? 1e9 : 1);
  return chart.top
    .flatMap(shown)
    .filter((topic) => topic.size)
    .sort((a, b) => rank(b) - rank(a));
}

// Breaks a long name at the space nearest to its middle.
function wrapped(name) {
  const spaces = [...name.matchAll(/ /g)].map((match) => match.index);
  if (name.length <= LINE_LETTERS || !spaces.length) return [name];
  const off = (at) => Math.abs(at - name.length / 2);
  const cut = spaces.reduce((best, at) => (off(at) < off(best) ? at : best));
  return [name.slice(0, cut), name.slice(cut + 1)];
}

function overlap(a, b) {
  const across = a.left < b.left + b.width && b.left < a.left + a.width;
  return across && a.top < b.top + b.height && b.top < a.top + a.height;
}
