/** The one frame loop that every running spring shares. */

/** Each is called with the frame's time in milliseconds, until it takes itself out. */
export const runners: Set<(now: number) => void> = /* @__PURE__ */ new Set();
let isWaiting = false;

export function requestFrame(): void {
  if (isWaiting || runners.size === 0) return;
  isWaiting = true;
  requestAnimationFrame((now) => {
    isWaiting = false;
    // Asked for first, so that a listener which throws does not end the loop.
    requestFrame();
    for (const run of [...runners]) run(now);
  });
}

/** Whether moves are to be jumps: because the user has asked for less motion, or there is no screen. */
export function isMotionless(): boolean {
  return (
    !globalThis.requestAnimationFrame || globalThis.matchMedia?.("(prefers-reduced-motion: reduce)").matches
  );
}
