// What the PDF and DOCX workers share.
import { expose } from "comlink";

/** Gets the text out of a file that may unpack to `unpacked` bytes. It rejects with a message for the user. */
export type Extract = (bytes: ArrayBuffer, unpacked: number) => Promise<string>;

/** Its message is for the user. Any other error means that the file is damaged. */
export class Unreadable extends Error {}

/** Returns a function to tell of each unpacked piece, which throws once they pass the limit. */
export function budget(limit: number): (size: number) => void {
  let total = 0;
  return (size) => {
    total += size;
    if (total > limit) throw new Unreadable(`unpacks to more than the limit of ${limit / 1e6} MB: split it`);
  };
}

/** Offers `read` to the page as this worker's `Extract`. `kind` names the sort of file in messages. */
export function serve(kind: string, read: (bytes: Uint8Array, unpacked: number) => Promise<string>): void {
  const extract: Extract = (bytes, unpacked) =>
    read(new Uint8Array(bytes), unpacked).catch((error) => {
      throw error instanceof Unreadable ? error : new Error(`damaged, or not a ${kind}: save it again`);
    });
  expose(extract);
}
