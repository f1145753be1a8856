import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decode } from "../src/bytes.ts";
import text from "../src/generated/study-bytes.js";
import { decompress } from "../src/lzma.ts";

test("the packed module unpacks to the very bytes that were built", () => {
  const built = readFileSync(new URL("../src/generated/study.wasm", import.meta.url));
  expect(built.equals(decompress(decode(text)))).toBe(true);
});
