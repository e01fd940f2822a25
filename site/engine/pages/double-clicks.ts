/**
 * A press often moves the page, so the second click of a double click can land on something else, such as another
 * option or the "Yes" of a question. This drops that click.
 */
export function dropStrayClicks(): void {
  let pressed: Element | null = null;
  const onClick = (event: MouseEvent) => {
    const target = event.target instanceof Element ? event.target.closest(".pg-button") : null;
    if (event.detail <= 1) pressed = target;
    else if (pressed && target !== pressed) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  addEventListener("click", onClick, { capture: true });
}
