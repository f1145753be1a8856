// Serves the built laboratory to this machine alone.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const page = new URL("../../target/lab/index.html", import.meta.url);

const server = createServer((request, response) => {
  const isPage = ["/", "/index.html"].includes(request.url?.split("?")[0]);
  response.writeHead(isPage ? 200 : 404, { "content-type": "text/html; charset=utf-8" });
  response.end(isPage ? readFileSync(page) : "Not found");
});
server.on("listening", () => console.log(`The laboratory is at http://127.0.0.1:${server.address().port}/`));
// If the port is taken, any free one will do.
server.once("error", () => server.listen(0, "127.0.0.1"));
server.listen(Number(process.argv[2]), "127.0.0.1");
