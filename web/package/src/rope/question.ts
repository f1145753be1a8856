/** The function that wasm calls to ask a game about corners. It is false if the game's query threw. */

let answerer: (() => boolean) | undefined;

export function ask(): boolean {
  return answerer?.() ?? true;
}

export function setAnswerer(answer: () => boolean): void {
  answerer = answer;
}
