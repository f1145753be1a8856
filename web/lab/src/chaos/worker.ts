/** The work that is done off the page's thread. */

import { bifurcation, fit, lyapunov, map, resonance } from "huygens/study";

const jobs = { bifurcation, fit, lyapunov, map, resonance };
export type Jobs = typeof jobs;

export function startWorker(): void {
  self.onmessage = ({ data: [name, ...args] }: MessageEvent<[keyof Jobs, ...unknown[]]>): void => {
    try {
      postMessage({ result: (jobs[name] as (...args: unknown[]) => unknown)(...args) });
    } catch (error) {
      postMessage({ error: error instanceof Error ? error.message : String(error) });
    }
  };
}
