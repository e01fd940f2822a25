const PAGE_BYTES = 65_536;

/**
 * Refuses to grow WebAssembly's memory past `limit` bytes, so that Python raises MemoryError and the tab survives.
 * Returns a function that gives the largest size so far.
 * @param {number} limit
 */
export function limitMemory(limit) {
  const grow = WebAssembly.Memory.prototype.grow;
  let size = 0;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    const wanted = this.buffer.byteLength + pages * PAGE_BYTES;
    if (wanted > limit) throw new RangeError("out of memory");
    size = wanted;
    return grow.call(this, pages);
  };
  return () => size;
}
