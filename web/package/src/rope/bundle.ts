/** Several saved states as one: a checksum, their number, and then each after its length. */

/** FNV-1a, of all that follows the checksum. */
function checksum(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let i = 4; i < bytes.length; i++) hash = Math.imul(hash ^ (bytes[i] as number), 0x01000193);
  return hash >>> 0;
}

/** @internal */
export function bundle(parts: readonly Uint8Array[], out?: Uint8Array): Uint8Array {
  const size = parts.reduce((sum, part) => sum + 4 + part.length, 8);
  if (out !== undefined && !(out instanceof Uint8Array && out.length >= size))
    throw new RangeError(`out must be a Uint8Array of at least ${size} bytes`);
  const bytes = out?.subarray(0, size) ?? new Uint8Array(size);
  const view = new DataView(bytes.buffer, bytes.byteOffset, size);
  view.setUint32(4, parts.length);
  let place = 8;
  for (const part of parts) {
    view.setUint32(place, part.length);
    bytes.set(part, place + 4);
    place += 4 + part.length;
  }
  view.setUint32(0, checksum(bytes));
  return bytes;
}

/** @internal */
export function unbundle(bytes: Uint8Array): Uint8Array[] {
  if (!ArrayBuffer.isView(bytes) || bytes.byteLength !== bytes.length)
    throw new TypeError("bytes must be the Uint8Array that save gave");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 8 || view.getUint32(0) !== checksum(bytes))
    throw new RangeError("bytes are damaged, or not a world's: pass all that its save gave");
  let end = 8;
  return Array.from({ length: view.getUint32(4) }, () => {
    const start = end + 4;
    end = start + view.getUint32(end);
    return bytes.subarray(start, end);
  });
}
