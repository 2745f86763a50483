const SLIP = 4; // how far a pointer may move, in pixels, and still click

/** Let the mouse and fingers pan and zoom the view. `clicked` is told of a node, and whether it was a double click. */
function watchGestures(stage, view, moved, clicked) {
  const pointers = new Map(); // where each pointer that is down was last
  let travel = 0;

  const place = (event) => {
    const { left, top } = stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** The middle of the first two pointers, and their distance. One pointer is its own middle. */
  const grip = () => {
    const [[x, y], [otherX, otherY] = [x, y]] = pointers.values();
    return { x: (x + otherX) / 2, y: (y + otherY) / 2, span: Math.hypot(x - otherX, y - otherY) };
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, place(event));
    stage.setPointerCapture(event.pointerId);
  });
  for (const end of ["pointerup", "pointercancel"]) {
    stage.addEventListener(end, (event) => pointers.delete(event.pointerId));
  }
  stage.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, place(event));
    const { x, y, span } = grip();
    travel += Math.hypot(x - before.x, y - before.y);
    if (travel > SLIP) view.drag(x - before.x, y - before.y);
    if (span && before.span) view.magnify(span / before.span, [x, y]);
    moved();
  });
  stage.addEventListener("click", (event) => {
    const node = view.at(...place(event));
    if (travel <= SLIP && node !== undefined) clicked(node, event.detail > 0 && event.detail % 2 === 0);
  });
  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) view.drag(-event.deltaX, 0);
      else view.magnify(2 ** (-event.deltaY / (event.ctrlKey ? 60 : 240)), place(event));
      moved();
    },
    { passive: false },
  );
}
