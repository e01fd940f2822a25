import { siteUrl, t } from "../course";
import type { Listing } from "../generated/offline";
import { cacheKey, cachePrefix, escapePath, LIST, ownCaches, savedCopy } from "./caches";

const SCOPE = siteUrl("");
const WORKER = siteUrl("playground-offline.js");
const LIST_KEY = cacheKey(SCOPE + LIST);
const AT_ONCE = 4;

export const canSave = (): boolean => isSecureContext && location.protocol !== "file:" && "serviceWorker" in navigator;

export async function isSaved(): Promise<boolean> {
  return (await registration()) !== undefined && (await savedCopy(SCOPE)) !== undefined;
}

async function registration(): Promise<ServiceWorkerRegistration | undefined> {
  const found = await navigator.serviceWorker.getRegistration(SCOPE);
  return found?.active?.scriptURL === WORKER ? found : undefined;
}

async function fetchFresh(path: string): Promise<Response> {
  const response = await fetch(siteUrl(escapePath(path)), { cache: "no-store" }).catch(() => undefined);
  if (!response) throw new Error(t("load_failed", { file: path }));
  if (!response.ok) throw new Error(t("load_refused", { file: path, status: response.status }));
  // A browser will not show a page from a response that was redirected, so only the body and type are kept.
  return new Response(await response.blob(), {
    headers: { "Content-Type": response.headers.get("Content-Type") ?? "" },
  });
}

/** Copies the deployment that is live now. The old copy stays in use until the new one is whole. */
export async function save(onProgress: (share: number) => void = () => {}): Promise<void> {
  // Two tabs may both notice a new deployment.
  await navigator.locks.request(cachePrefix(SCOPE), async () => {
    const listing: Listing = await (await fetchFresh(LIST)).json();
    const name = cachePrefix(SCOPE) + listing.build;
    const old = await savedCopy(SCOPE);
    if (name !== old) await copy(listing, await caches.open(name), old, onProgress);
    for (const other of await ownCaches(SCOPE)) if (other !== name) await caches.delete(other);
  });
  const { installing } = await navigator.serviceWorker.register(WORKER);
  if (installing) await settled(installing);
}

async function copy(listing: Listing, cache: Cache, old: string | undefined, onProgress: (share: number) => void) {
  const fromOld = async (key: string) => (old ? caches.match(key, { cacheName: old }) : undefined);
  const before: Listing | undefined = await (await fromOld(LIST_KEY))?.json();
  const hashes = new Map(before?.files.map(({ path, hash }) => [path, hash]));
  const total = listing.files.reduce((sum, file) => sum + file.size, 0);
  const queue = [...listing.files];
  let done = 0;
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      const key = cacheKey(siteUrl(escapePath(file.path)));
      const unchanged = hashes.get(file.path) === file.hash ? await fromOld(key) : undefined;
      await cache.put(key, unchanged ?? (await fetchFresh(file.path)));
      done += file.size;
      onProgress(done / total);
    }
  };
  const results = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  for (const result of results) if (result.status === "rejected") throw result.reason;
  const list = await fetchFresh(LIST);
  if ((await list.clone().json()).build !== listing.build) throw new Error(t("offline_redeployed"));
  await cache.put(LIST_KEY, list);
}

function settled(worker: ServiceWorker): Promise<void> {
  return new Promise((resolve, reject) =>
    worker.addEventListener("statechange", () => {
      if (worker.state === "activated") resolve();
      if (worker.state === "redundant") reject(new Error(t("load_damaged", { file: WORKER })));
    }),
  );
}

export async function remove(): Promise<void> {
  await (await registration())?.unregister();
  for (const name of await ownCaches(SCOPE)) await caches.delete(name);
}

/** Brings a saved copy up to date. If that fails, the old one is still whole, and the next visit tries again. */
export function refreshSavedCopy(): void {
  const refresh = async () => canSave() && navigator.onLine && (await isSaved()) && save();
  refresh().catch(() => {});
}
