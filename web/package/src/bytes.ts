/** The bytes of a wasm module, from a text whose first 256 characters stand for each value in turn. */
export function decode(text: string): Uint8Array<ArrayBuffer> {
  const [values, bytes] = [new Uint8Array(512), new Uint8Array(text.length - 256)];
  for (let byte = 0; byte < 256; byte++) values[text.charCodeAt(byte)] = byte;
  for (let i = 0; i < bytes.length; i++) bytes[i] = values[text.charCodeAt(256 + i)] as number;
  return bytes;
}
