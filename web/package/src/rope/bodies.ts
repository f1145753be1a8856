/** The function that wasm calls to ask an engine for a body. It imports nothing, since the module imports it. */

type Reader = (body: number, address: number) => boolean;

let reader: Reader | undefined;

export function readBody(body: number, address: number): boolean {
  return reader?.(body, address >>> 0) ?? false;
}

export function setReader(next: Reader | undefined): void {
  reader = next;
}
