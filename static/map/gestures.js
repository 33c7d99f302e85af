// Turns mouse, touch and keyboard on the canvas into calls on `map`.

const SLACK = 5; // pixels that a pointer may slip during a click
const KEY_STEP = 60;

export function listen(canvas, map) {
  const pointers = new Map();
  let start = null; // of the drag
  let dragged = false;
  let selecting = false;

  function placeOf({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // The middle of the pointers, and how far apart they are.
  function grip() {
    const [a, b = a] = pointers.values();
    const span = Math.hypot(a[0] - b[0], a[1] - b[1]);
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, span };
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    start = placeOf(event);
    dragged = pointers.size > 1;
    selecting = pointers.size === 1 && (event.shiftKey || map.isSelecting());
  });

  canvas.addEventListener("pointermove", (event) => {
    const place = placeOf(event);
    if (!pointers.has(event.pointerId)) return map.hover(place);
    dragged ||= Math.hypot(place[0] - start[0], place[1] - start[1]) > SLACK;
    if (!dragged) return;
    const before = grip();
    pointers.set(event.pointerId, place);
    if (selecting) return map.outline(start, place);
    const { x, y, span } = grip();
    const factor = before.span && span ? span / before.span : 1;
    map.go(map.view().moved(x - before.x, y - before.y).zoomed(factor, x, y));
  });

  canvas.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (!dragged) map.choose(placeOf(event), event);
    else if (selecting) map.select();
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId));
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || map.hover());

  function turn(event) {
    event.preventDefault();
    // A trackpad's pinch comes as small turns of the wheel with Ctrl.
    const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    map.go(map.view().zoomed(Math.exp(-event.deltaY * rate), ...placeOf(event)));
  }
  canvas.addEventListener("wheel", turn, { passive: false });

  canvas.addEventListener("keydown", (event) => {
    const view = map.view();
    const next = {
      ArrowLeft: view.moved(KEY_STEP, 0),
      ArrowRight: view.moved(-KEY_STEP, 0),
      ArrowUp: view.moved(0, KEY_STEP),
      ArrowDown: view.moved(0, -KEY_STEP),
      "+": view.zoomed(1.5),
      "=": view.zoomed(1.5),
      "-": view.zoomed(1 / 1.5),
    }[event.key];
    if (!next || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    map.go(next);
  });
}
