// Which part of the map is in sight. The map runs from 0 to 1, and the screen is in CSS pixels.

const MARGIN = 0.07; // of the shorter side
const MOST_ZOOM = 400;

export class View {
  constructor(width, height, x = 0.5, y = 0.5, scale = Math.min(width, height)) {
    Object.assign(this, { width, height, x, y, scale });
  }

  get side() {
    return Math.min(this.width, this.height);
  }

  toScreen(x, y) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  toMap(x, y) {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  at(x, y, scale) {
    const inside = (value) => Math.min(Math.max(value, 0), 1);
    return new View(this.width, this.height, inside(x), inside(y), scale);
  }

  showing([left, top, right, bottom]) {
    const room = (length, extent) => (length - 2 * MARGIN * this.side) / Math.max(extent, 0.04);
    const scale = Math.min(room(this.width, right - left), room(this.height, bottom - top));
    return this.at((left + right) / 2, (top + bottom) / 2, scale);
  }

  moved(right, down) {
    return this.at(this.x - right / this.scale, this.y - down / this.scale, this.scale);
  }

  // The point of the screen that is given stays where it is.
  zoomed(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(Math.max(this.scale * factor, this.side / 2), this.side * MOST_ZOOM);
    const [mapX, mapY] = this.toMap(x, y);
    const kept = this.scale / scale;
    return this.at(mapX + (this.x - mapX) * kept, mapY + (this.y - mapY) * kept, scale);
  }

  towards(other, share) {
    const scale = 1 / ((1 - share) / this.scale + share / other.scale);
    return this.at(this.x + (other.x - this.x) * share, this.y + (other.y - this.y) * share, scale);
  }
}
