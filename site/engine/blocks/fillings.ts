// Carries what a learner has typed over to code whose gaps the author has changed.

function commonStart(a: string[], b: string[]): number {
  const differs = a.findIndex((character, index) => character !== b[index]);
  return differs < 0 ? a.length : differs;
}

/** `before` and `now` are the texts around the gaps. A gap is known by the text on its two sides. */
export function refitted(fillings: string[], before: string[], now: string[]): string[] {
  if (before.length === now.length) return fillings;
  const likeness = (old: number, gap: number) =>
    commonStart([...(before[old] ?? "")].reverse(), [...(now[gap] ?? "")].reverse()) +
    commonStart([...(before[old + 1] ?? "")], [...(now[gap + 1] ?? "")]);
  const pairs = before
    .slice(1)
    .flatMap((_, old) => now.slice(1).map((_, gap) => ({ old, gap, score: likeness(old, gap) })));
  const chosen: typeof pairs = [];
  for (const pair of pairs.sort((a, b) => b.score - a.score)) {
    const keepsOrder = chosen.every(({ old, gap }) => (pair.old - old) * (pair.gap - gap) > 0);
    if (pair.score > 0 && keepsOrder) chosen.push(pair);
  }
  return now.slice(1).map((_, gap) => fillings[chosen.find((pair) => pair.gap === gap)?.old ?? -1] ?? "");
}
