// file-selector gives up a whole drop at the first entry that it cannot open. It is therefore shown folders in which
// such an entry opens as an Unreadable file. It walks a folder by its handle where it can, and else by its entry.

export class Unreadable extends File {
  constructor(name: string) {
    super([], name);
  }
}

/** Stands for the rest of a folder that could not be listed. */
const REST = "*";

type Handle = FileSystemFileHandle | (FileSystemDirectoryHandle & { values(): AsyncIterable<Handle> });
type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle | null> };

function forgivingHandle(handle: Handle): object {
  const { kind, name } = handle;
  if (kind === "file") return { kind, name, getFile: () => handle.getFile().catch(() => new Unreadable(name)) };
  const values = async function* () {
    try {
      for await (const child of handle.values()) yield forgivingHandle(child);
    } catch {
      yield { kind: "file", name: REST, getFile: () => new Unreadable(REST) };
    }
  };
  return { kind, name, values };
}

function forgivingEntry(entry: FileSystemEntry): object {
  const { isDirectory, fullPath, name } = entry;
  const file = (give: FileCallback) => (entry as FileSystemFileEntry).file(give, () => give(new Unreadable(name)));
  const createReader = () => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const rest = [{ fullPath: `${fullPath}/${REST}`, file: (give: FileCallback) => give(new Unreadable(REST)) }];
    const readEntries = (give: (entries: object[]) => void) =>
      reader.readEntries(
        (entries) => give(entries.map(forgivingEntry)),
        () => give(rest.splice(0)),
      );
    return { readEntries };
  };
  return { isDirectory, fullPath, file, createReader };
}

function forgivingItem(item: Item): object {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return item;
  return {
    kind: item.kind,
    webkitGetAsEntry: () => forgivingEntry(entry),
    getAsFileSystemHandle: async () => {
      const handle = await item.getAsFileSystemHandle?.().catch(() => null);
      return handle && forgivingHandle(handle);
    },
  };
}

/** The drop, as `fromEvent` reads one. */
export const forgivingDrop = (event: DragEvent) => ({
  type: event.type,
  dataTransfer: { items: [...(event.dataTransfer?.items ?? [])].map(forgivingItem) },
});
