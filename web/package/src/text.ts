/** UTF-8 for the bindings, where a test's imitation of a browser has left it out, as jsdom does. */

export const TextDecoder =
  globalThis.TextDecoder ??
  class {
    decode(bytes: Uint8Array = new Uint8Array()): string {
      return decodeURIComponent(
        Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`).join(""),
      );
    }
  };

export const TextEncoder =
  globalThis.TextEncoder ??
  class {
    encode(text: string): Uint8Array {
      const parts = encodeURIComponent(text.toWellFormed()).match(/%..|./g) ?? [];
      return Uint8Array.from(parts, (part) =>
        part.length > 1 ? Number.parseInt(part.slice(1), 16) : part.charCodeAt(0),
      );
    }
  };
