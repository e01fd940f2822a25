import { LIST } from "../generated/offline";

// Shared by the page and the service worker. Each deployment has a cache of its own, complete once it holds the list.
export { LIST };

export const cachePrefix = (scope: string): string => `playground-offline ${scope} `;

/** One key for a file however its address is spelt: `a/`, `a/index.html`, escaped or not, with any query. */
export function cacheKey(url: string): string {
  const { origin, pathname } = new URL(url);
  const plain = pathname.replace(/(?:%[0-9a-f]{2})+/gi, (escaped) => {
    const bytes = Uint8Array.from(escaped.split("%").slice(1), (hex) => Number.parseInt(hex, 16));
    return new TextDecoder().decode(bytes);
  });
  return origin + escapePath(plain.replace(/\/$/, "/index.html"));
}

export const escapePath = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

export async function ownCaches(scope: string): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(cachePrefix(scope)));
}

/** The name of the newest complete copy. */
export async function savedCopy(scope: string): Promise<string | undefined> {
  for (const cacheName of (await ownCaches(scope)).reverse()) {
    if (await caches.match(cacheKey(scope + LIST), { cacheName })) return cacheName;
  }
  return undefined;
}
