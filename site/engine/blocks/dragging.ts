// Dragging a row of a list, by mouse or by touch.

const SLACK = 4; // pixels that a click may move

/** `start` gives the function that follows one drag. A finger drags by the grip only, so that the list can still be scrolled past. */
export function makeDraggable(row: HTMLElement, start: () => (now: PointerEvent, from: PointerEvent) => void): void {
  row.addEventListener("pointerdown", (from) => {
    const target = from.target as Element;
    const grabs = from.pointerType === "touch" ? target.closest(".pg-grip") : !target.closest(".pg-button, a");
    if (!grabs || from.button !== 0) return;
    from.preventDefault();
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    const follow = start();
    const onMove = (now: PointerEvent) => {
      if (Math.hypot(now.clientX - from.clientX, now.clientY - from.clientY) > SLACK) row.classList.add("pg-dragged");
      if (row.classList.contains("pg-dragged")) follow(now, from);
    };
    const drop = () => {
      // The click that ends a drag is no press.
      if (row.classList.contains("pg-dragged"))
        addEventListener("click", (click) => click.stopPropagation(), { ...options, capture: true });
      row.classList.remove("pg-dragged");
      removeEventListener("pointermove", onMove);
      setTimeout(() => dragging.abort());
    };
    addEventListener("pointermove", onMove, options);
    addEventListener("pointerup", drop, options);
    addEventListener("pointercancel", drop, options);
  });
}

/** The place in `list` that `row` should have, with the pointer at this height. The row may be from another list. */
export function placeUnder(list: HTMLElement, row: HTMLElement, y: number): number {
  const boxes = [...list.children].map((other) => other.getBoundingClientRect());
  const from = [...list.children].indexOf(row);
  if (from < 0) return boxes.filter((box) => box.top + box.height / 2 < y).length;
  const under = boxes.findIndex((box) => y <= box.bottom);
  const to = under < 0 ? boxes.length - 1 : under;
  const [own, box] = [boxes[from], boxes[to]] as [DOMRect, DOMRect];
  // Move only if the row would then be under the pointer; a taller neighbour would otherwise swap back at once.
  return (to < from ? y <= box.top + own.height : y >= box.bottom - own.height) ? to : from;
}

/** Puts the rows in the list in this order. Moving a row would take the focus out of it. */
export function arrange(list: HTMLElement, rows: HTMLElement[]): void {
  const focused = document.activeElement;
  for (const [index, row] of rows.entries()) {
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}
