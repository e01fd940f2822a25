// Makes the gaps of a form quick to fill: a gap is selected whole, so that typing replaces it.

import { GAP } from "../marking/form";

/** Selects the first gap that passes the test, and returns whether there is one. */
function selectGap(box: HTMLTextAreaElement, wanted: (start: number, end: number) => boolean): boolean {
  const gap = [...box.value.matchAll(new RegExp(GAP, "g"))].find(({ index, 0: text }) =>
    wanted(index, index + text.length),
  );
  if (gap) box.setSelectionRange(gap.index, gap.index + gap[0].length);
  return gap !== undefined;
}

function selectGapAtCaret(box: HTMLTextAreaElement): void {
  const { selectionStart, selectionEnd } = box;
  if (selectionStart === selectionEnd) selectGap(box, (start, end) => start <= selectionStart && selectionEnd <= end);
}

export function leadThroughGaps(box: HTMLTextAreaElement): void {
  box.addEventListener("click", () => selectGapAtCaret(box));
  box.addEventListener("keyup", (event) => event.key === "Tab" && selectGap(box, () => true));
  // Phones name no key on keydown, so Enter is known by what it would insert.
  box.addEventListener("beforeinput", (event) => {
    if (event.inputType === "insertText") selectGapAtCaret(box);
    else if (event.inputType === "insertLineBreak" && selectGap(box, (start) => start >= box.selectionEnd))
      event.preventDefault();
  });
}
