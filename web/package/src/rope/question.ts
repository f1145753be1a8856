/** The function that wasm calls to ask a game about corners. */

let answerer: (() => void) | undefined;

export function ask(): void {
  answerer?.();
}

export function setAnswerer(answer: () => void): void {
  answerer = answer;
}
