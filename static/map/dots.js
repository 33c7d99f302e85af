// Draws the points pixel by pixel: a canvas's own circles are too slow for 100,000 of them.
//
// `look.inks[i]` is the number of point i's colour in `look.colours`. 0 is for faded points.

const HAZE_CELLS = 160;
const HAZE_BORDER = 0.08; // of the map's width

export function dotRadius(count, view) {
  const spacing = Math.sqrt((view.scale * view.side) / count);
  return Math.min(Math.max(0.24 * spacing, 0.75), 4.5);
}

// Returns the numbers of the points in sight, or null if there are more than `most`.
export function inSight({ x, y }, view, most) {
  const [left, top] = view.toMap(0, 0);
  const [right, bottom] = view.toMap(view.width, view.height);
  const found = [];
  for (let at = 0; at < x.length && found.length <= most; at++) {
    if (x[at] > left && x[at] < right && y[at] > top && y[at] < bottom) found.push(at);
  }
  return found.length > most ? null : found;
}

export function nearest({ x, y }, look, view, screenX, screenY, reach) {
  const [mapX, mapY] = view.toMap(screenX, screenY);
  let best = -1;
  let least = (reach / view.scale) ** 2;
  for (let at = 0; at < x.length; at++) {
    const distance = ((x[at] - mapX) ** 2 + (y[at] - mapY) ** 2) * (look.inks[at] ? 1 : 4);
    if (distance < least) [best, least] = [at, distance];
  }
  return best;
}

export function paintDots(canvas, chart, look, view, ratio) {
  const [width, height] = [view.width, view.height].map((length) => Math.round(length * ratio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const radius = dotRadius(chart.x.length, view);
  // A few matches among many points must not be missed.
  const bold = Math.max(radius, Math.min(3.2, 60 / Math.sqrt(look.coloured + 1)));
  stamp(image, chart, look, view, ratio, disc(radius * ratio, 0.4), false);
  stamp(image, chart, look, view, ratio, disc(bold * ratio, bold < 1 ? 0.6 : 0.85), true);
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function disc(radius, opacity) {
  const reach = Math.ceil(radius - 0.4);
  const cells = [];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(radius + 0.5 - Math.hypot(x, y), 1);
      if (cover > 0.1) cells.push({ x, y, alpha: Math.round(255 * opacity * cover) });
    }
  }
  return { reach, cells };
}

function stamp({ data, width, height }, { x, y }, look, view, ratio, { reach, cells }, coloured) {
  const pixels = new Uint32Array(data.buffer);
  const offsets = Int32Array.from(cells, (cell) => cell.y * width + cell.x);
  const alphas = Int32Array.from(cells, (cell) => cell.alpha);
  const colours = Int32Array.from(look.colours, ([r, g, b]) => r | (g << 8) | (b << 16));
  const [left, top] = view.toScreen(0, 0).map((length) => length * ratio);
  const [scale, inks] = [view.scale * ratio, look.inks];
  for (let at = 0; at < x.length; at++) {
    if (inks[at] > 0 !== coloured) continue;
    const column = (x[at] * scale + left) | 0;
    const row = (y[at] * scale + top) | 0;
    if (column < reach || row < reach || column >= width - reach || row >= height - reach) continue;
    const colour = colours[inks[at]];
    const centre = row * width + column;
    for (let cell = 0; cell < offsets.length; cell++) {
      const under = pixels[centre + offsets[cell]];
      const alpha = alphas[cell];
      const sum = alpha + (((under >>> 24) * (256 - alpha)) >> 8);
      const own = under ? ((alpha << 8) / sum) | 0 : 256;
      // Red and blue are mixed in one step, since a byte lies between them.
      const outer = ((colour & 0xff00ff) * own + (under & 0xff00ff) * (256 - own)) >>> 8;
      const green = ((colour & 0xff00) * own + (under & 0xff00) * (256 - own)) >>> 8;
      pixels[centre + offsets[cell]] = (outer & 0xff00ff) | (green & 0xff00) | (sum << 24);
    }
  }
}

// Returns a small picture of the topics' colours, blurred, which makes regions of the points.
export function makeHaze({ x, y }, look) {
  const size = HAZE_CELLS;
  const cell = (value) => Math.floor(((value + HAZE_BORDER) / (1 + 2 * HAZE_BORDER)) * size);
  let sums = new Float32Array(4 * size * size); // red, green, blue and the count
  for (let at = 0; at < x.length; at++) {
    if (!look.inks[at]) continue;
    const [first, colour] = [4 * (cell(y[at]) * size + cell(x[at])), look.colours[look.inks[at]]];
    for (let part = 0; part < 3; part++) sums[first + part] += colour[part];
    sums[first + 3] += 1;
  }
  const passes = x.length < 2000 ? 12 : 5; // few points lie far apart
  for (let pass = 0; pass < 2 * passes; pass++) sums = blurred(sums, pass % 2 ? 4 : 4 * size);
  const [image, usual] = [new ImageData(size, size), x.length / (size * size)];
  for (let at = 0; at < sums.length; at += 4) {
    for (let part = 0; part < 3; part++) image.data[at + part] = sums[at + part] / sums[at + 3];
    image.data[at + 3] = 255 * (1 - Math.exp(-sums[at + 3] / usual));
  }
  const canvas = new OffscreenCanvas(size, size);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function blurred(values, step) {
  const result = new Float32Array(values.length);
  for (let at = step; at < values.length - step; at++) {
    result[at] = (values[at - step] + values[at] + values[at + step]) / 3;
  }
  return result;
}

export function paintHaze(context, haze, view) {
  const side = (1 + 2 * HAZE_BORDER) * view.scale;
  // Close up, its cells would show.
  context.globalAlpha = 0.2 * Math.min(1, Math.max(0, 1.3 - view.scale / view.side / 10));
  context.drawImage(haze, ...view.toScreen(-HAZE_BORDER, -HAZE_BORDER), side, side);
  context.globalAlpha = 1;
}
