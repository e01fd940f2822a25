// Takes a question's label off an answer that repeats it: "rounds: 2" and "2 rounds" both become "2".

import { letterAt, skip } from "./characters";
import { fold } from "./fold";
import { matchTokens } from "./match";
import { LENIENT } from "./rules";
import { type Line, tokenize } from "./tokens";

/** The text in lower case, unless that moves its characters, as it does after İ. A label's case never counts. */
function lowerInPlace(text: string): string {
  const lower = text.toLowerCase();
  return lower.length === text.length ? lower : text;
}

/** What follows the label and its ":" or "=", if the text starts with the label. */
function afterLabel(typed: string, label: Line): string | undefined {
  // Followed by a letter, the label is only the start of a longer word.
  const end = matchTokens(lowerInPlace(typed), 0, label, LENIENT).find((at) => !letterAt(typed, at));
  if (end === undefined) return undefined;
  const rest = typed.slice(end).trimStart();
  return rest.startsWith(":") || rest.startsWith("=") ? rest.slice(1).trimStart() : rest;
}

/** What precedes the label, if the text ends with a space, the label and perhaps a full stop. */
function beforeLabel(typed: string, label: Line): string | undefined {
  const lower = lowerInPlace(typed);
  for (let at = 0; at < typed.length; at++) {
    if (typed[at] !== " ") continue;
    const ends = matchTokens(lower, at + 1, label, LENIENT);
    if (ends.some((end) => skip(typed, end, ".") === typed.length)) return typed.slice(0, at);
  }
  return undefined;
}

/** The folded text with the label taken off its start or, failing that, its end. Unchanged if it is at neither. */
export function withoutLabel(typed: string, label: string): string {
  const name = tokenize(fold(label.replace(/[\s:=]+$/, "")));
  if (name.tokens.length === 0) return typed;
  return afterLabel(typed, name) ?? beforeLabel(typed, name) ?? typed;
}
