/** One script is both the page and its workers, so that the laboratory can be a single file. */

import { startWorker } from "./worker.js";

if (typeof document === "undefined") startWorker();
else import("./page.js").then(({ startPage }) => startPage());
