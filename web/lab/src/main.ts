/** One script is both the page and its workers, so that the laboratory can be a single file. */

import { startWorker } from "./chaos/worker.js";
import { startPage } from "./page.js";

if (typeof document === "undefined") startWorker();
else startPage();
