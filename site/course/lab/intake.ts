// Turns files into a new project. It changes nothing itself, so a refusal or a cancel loses nothing.

import { count } from "../plural";
import { Extractor } from "./extract";
import { fromBase64, type Incoming, toBase64 } from "./files";
import type { Content, Kind } from "./generated/protocol";
import { type Document, EMPTY, type Project, type Skipped } from "./project";
import type { Python } from "./python";

const BATCH_FILES = 200;
const BATCH_BYTES = 2_000_000;

export interface Context {
  python: Python;
  signal: AbortSignal;
  progress(label: string, done: number, total: number): void;
}

export interface Taken {
  /** Applied to the project as it is when the reading ends, so that edits made meanwhile are kept. */
  apply(project: Project): Project;
  note: string;
}

const sizeOf = (documents: Document[]) => documents.reduce((sum, { size }) => sum + size, 0);
const own = <Item extends { sample?: boolean }>(items: Item[]) => items.filter((item) => !item.sample);

function byName<Item extends { name: string }>(...lists: Item[][]): Item[] {
  const latest = new Map(lists.flat().map((item) => [item.name, item]));
  return [...latest.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Reads incoming files as documents and a test set, and returns the change to make to the project. */
export async function take(incoming: Incoming[], before: Project, context: Context): Promise<Taken> {
  const { python, signal } = context;
  const names = new Set(incoming.map(({ name }) => name));
  const kept = own(before.documents).filter(({ name }) => !names.has(name));
  const files = incoming.map(({ name, file, origin }): [string, number, typeof origin] => [name, file.size, origin]);
  const plan = await python.call("plan", { files, held: sizeOf(kept) }, signal);
  const planned = incoming.map((item, index) => ({ ...item, kind: plan.kinds[index] ?? "" }));

  const [testSet, another] = planned.filter(({ kind }) => kind === "tests");
  if (another) throw new Error(`${testSet?.name} and ${another.name} both look like test sets. Add one of them.`);
  const tests =
    testSet &&
    (await python.call("read_test_set", { name: testSet.name, base64: await toBase64(testSet.file) }, signal));
  const brought = tests?.documents ?? [];
  const others = planned.filter(({ kind }) => kind !== "tests" && kind !== "hidden");
  if (!tests && !others.length) throw new Error("There is nothing to read there: no files, or only hidden ones.");
  const { documents, skipped } = await read(others, sizeOf(brought.length ? brought : kept), plan, context);

  const added = [...brought, ...documents];
  const fresh = new Set(added.map(({ name }) => name));
  const replaced = own(before.documents).filter(({ name }) => brought.length || fresh.has(name)).length;
  const notes = [
    added.length && `Read ${count(added.length, "document")}.`,
    added.length && before.documents.some((document) => document.sample) && "They replace the handbook.",
    replaced && `Replaced ${count(replaced, "earlier document")}.`,
    tests && `The test set is now ${testSet.name}: ${count(tests.questions.length, "question")}.`,
    brought.length && "Its paragraphs are kept whole.",
    skipped.length && `Left out ${count(skipped.length, "file")}: see Documents.`,
  ];
  const apply = (project: Project): Project => ({
    documents: added.length ? byName(brought.length ? [] : own(project.documents), added) : project.documents,
    skipped: byName(
      project.skipped.filter(({ name }) => !fresh.has(name)),
      skipped,
    ),
    questions: tests?.questions ?? (added.length ? own(project.questions) : project.questions),
    settings: brought.length ? { ...project.settings, chunk_size: null } : project.settings,
  });
  return { apply, note: notes.filter(Boolean).join(" ") };
}

async function read(
  files: (Incoming & { kind: Kind })[],
  held: number,
  plan: { unknown: string; unpacked: number },
  { python, signal, progress }: Context,
): Promise<{ documents: Document[]; skipped: Skipped[] }> {
  const documents: Document[] = [];
  const skipped: Skipped[] = [];
  const extractor = new Extractor(plan.unpacked);
  const seen = new Set<string>();

  async function content({ name, file, kind }: (typeof files)[number]): Promise<Content[]> {
    try {
      if (!kind) throw new Error(plan.unknown);
      if (seen.has(name)) throw new Error("another file has the same name: rename one");
      seen.add(name);
      if (kind !== "pdf" && kind !== "docx") return [{ name, base64: await toBase64(file) }];
      return [{ name, text: await extractor.text(kind, file, signal) }];
    } catch (error) {
      signal.throwIfAborted();
      skipped.push({ name, reason: (error as Error).message });
      return [];
    }
  }

  try {
    let done = 0;
    for (const batch of batches(files)) {
      progress("Reading", done, files.length);
      const contents = (await Promise.all(batch.map(content))).flat();
      const result = await python.call("read_documents", { files: contents, held: held + sizeOf(documents) }, signal);
      documents.push(...result.documents);
      skipped.push(...result.skipped);
      done += batch.length;
    }
  } finally {
    extractor.close();
  }
  return { documents, skipped };
}

/** Small text files go to Python together. A PDF or DOCX file ends its batch, so that one is unpacked at a time. */
function* batches<Item extends Incoming & { kind: Kind }>(files: Item[]): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of files) {
    batch.push(item);
    bytes += item.kind === "pdf" || item.kind === "docx" ? BATCH_BYTES : item.file.size;
    if (batch.length < BATCH_FILES && bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length) yield batch;
}

/** The measuring lesson's documents and test set, read as anyone's would be. */
export async function handbook(context: Context): Promise<Project> {
  const incoming = Object.entries(await Playground.folderFiles("measuring")).flatMap(([path, content]): Incoming[] => {
    const name = path.match(/^measuring\/(?:docs\/(.+)|(questions\.csv))$/)?.findLast(Boolean);
    const file = new Blob([typeof content === "string" ? content : fromBase64(content.base64)]);
    return name ? [{ name, file, origin: "loose" }] : [];
  });
  const project = (await take(incoming, EMPTY, context)).apply(EMPTY);
  const marked = <Item>(items: Item[]) => items.map((item) => ({ ...item, sample: true }));
  return { ...project, documents: marked(project.documents), questions: marked(project.questions) };
}
