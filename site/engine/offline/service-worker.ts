// The network comes first, so that a saved copy never hides a new deployment.
import { cacheKey, LIST, savedCopy } from "./caches";

interface FetchEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): void;
  addEventListener(type: "fetch", listener: (event: FetchEvent) => void): void;
  addEventListener(type: string, listener: (event: { waitUntil(work: Promise<void>): void }) => void): void;
};

const PATIENCE_MS = 4000;
const NAMED_BY_CONTENT = /\/assets\/playground\/.*[./][0-9a-f]{12}\.\w+$/;
const { scope } = self.registration;

/** What a host would answer. It takes `/page` for `/page.html`, or else sends the browser on to `/page/`. */
async function fromCopy(request: Request, cacheName: string): Promise<Response | undefined> {
  const key = cacheKey(request.url);
  const exact = await caches.match(key, { cacheName });
  if (exact || request.mode !== "navigate") return exact;
  if (!(await caches.match(`${key}/index.html`, { cacheName }))) return caches.match(`${key}.html`, { cacheName });
  const folder = new URL(request.url);
  folder.pathname += "/"; // the page's relative links need it
  return Response.redirect(folder.href);
}

async function answer(request: Request): Promise<Response> {
  const cacheName = await savedCopy(scope);
  const saved = cacheName && (await fromCopy(request, cacheName));
  if (!saved) return fetch(request);
  if (NAMED_BY_CONTENT.test(request.url) || !navigator.onLine) return saved;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, saved));
  const fresh = fetch(request).then((response) => (response.status >= 500 ? saved : response));
  return Promise.race([fresh.catch(() => saved), late]);
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { method, url, cache } = event.request;
  // Saving asks with no-store: it must never copy the old copy.
  const isSaving = cache === "no-store" && !url.endsWith(LIST);
  if (method === "GET" && url.startsWith(scope) && !isSaving) event.respondWith(answer(event.request));
});
