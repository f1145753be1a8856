/** The work that is done off the page's thread. */

import { bifurcation, fitData, lyapunov, map, modes, poincare, previewData, resonance } from "huygens/study";
import { runCsv } from "./csv.js";

const jobs = { bifurcation, fitData, lyapunov, map, modes, poincare, previewData, resonance, runCsv };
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
