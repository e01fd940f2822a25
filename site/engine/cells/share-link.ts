// A link that carries a block's edits in its fragment, which never reaches a server: #share=<version>.<base64url JSON>
import * as v from "valibot";
import { Format, parseJson, type Reading } from "../storage/format";

export const PREFIX = "#share=";
/** Browsers take longer addresses, but mail and chat programs cut them. */
export const MAX_LENGTH = 32_000;

/** An example's folder, and a path that stays inside it. */
function isExamplePath(path: string): boolean {
  const names = path.split("/");
  return names.length > 1 && names.every((name) => !/^\.{0,2}$|[\\\p{Cc}]/u.test(name));
}

const Shared = v.object({
  cell: v.string(),
  edits: v.array(v.tuple([v.string(), v.string()])),
  values: v.array(v.tuple([v.string(), v.union([v.string(), v.number(), v.boolean()])])),
  files: v.array(v.object({ path: v.pipe(v.string(), v.check(isExamplePath)), text: v.nullable(v.string()) })),
  /** The paths of changed files that did not fit. */
  leftOut: v.array(v.string()),
});
export type Shared = v.InferOutput<typeof Shared>;

const format = new Format(Shared, [(codeOnly) => ({ ...codeOnly, values: [], files: [], leftOut: [] })]);

export function encode(shared: Shared): string {
  const bytes = new TextEncoder().encode(JSON.stringify(shared));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${PREFIX}${format.version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export function decode(fragment: string): Reading<Shared> {
  const [version, data = ""] = fragment.slice(PREFIX.length).split(".");
  return format.read({ ...Object(parseJson(fromBase64(data))), version: Number(version) });
}

/** Leaves out files, the largest first, until the link is short enough. The block's own code always goes. */
export function fitted(shared: Shared): Shared {
  const files = [...shared.files].sort((a, b) => (a.text?.length ?? 0) - (b.text?.length ?? 0));
  const fit = { ...shared, files, leftOut: [...shared.leftOut] };
  while (files.length && encode(fit).length > MAX_LENGTH) fit.leftOut.push(...files.splice(-1).map(({ path }) => path));
  return fit;
}

function fromBase64(data: string): string | null {
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    return new TextDecoder().decode(bytes);
  } catch {
    return null;
  }
}
