import { checkOptions, count, number } from "../arguments.js";
import { checkItemSize, checkRoom, fill, isAttribute } from "../buffers.js";
import { alive } from "../exchange.js";
import { type Chain, Sleeve } from "../generated/rope.js";
import {
  copyVector,
  type Points,
  type PointsOutput,
  type VectorInput,
  type VectorOutput,
  writeVector,
} from "../shapes.js";
import { check, memory, vector, wasm } from "./module.js";
import { found } from "./network.js";
import { Rope } from "./rope.js";

/** How to make a `Tube`. */
export interface TubeOptions {
  /** The number of links in the line that it follows. */
  links: number;
  /** By default 0.02. */
  radius?: number;
  /** From 3 to 64; by default 8. */
  sides?: number;
  /** The pieces that each link is smoothed into, from 1 to 16; by default 2. */
  subdivisions?: number;
}

/** Frames along a rope that do not flip, and a smooth mesh round it. Once made, it does not allocate. */
export class Tube {
  /** The number of its vertices. A buffer for their positions or normals holds three times as many numbers. */
  readonly vertices: number;
  /** Its triangles, which never change. */
  readonly indices: Uint32Array;
  /** Each vertex's place in a texture: from 0 to 1 along it, and round it. */
  readonly uvs: Float32Array;
  /** It may be changed at any moment. */
  radius: number;
  #handle: Sleeve | undefined;
  readonly #points: number;
  /** The addresses of its points and its mesh. */
  readonly #input: number;
  readonly #output: number;
  #positions = new Float32Array(0);
  #normals = new Float32Array(0);

  /** Throws if an option is out of range. */
  constructor(options: TubeOptions) {
    checkOptions(options, ["links", "radius", "sides", "subdivisions"]);
    const { links, radius = 0.02, sides = 8, subdivisions = 2 } = options;
    this.radius = number("radius", radius);
    this.#handle = Sleeve.make(
      count("links", links),
      count("sides", sides),
      count("subdivisions", subdivisions),
    );
    check(this.#handle !== undefined);
    const layout = check(this.sleeve.layout());
    [this.#input, this.#output, this.vertices, this.#points] = [layout[0], layout[1], layout[2], links + 1];
    [this.indices, this.uvs] = [this.sleeve.indices(), this.sleeve.uvs()];
  }

  /** Follows a rope as it now is, with gaps at its cuts; or any line of points. */
  trace(line: Rope | Points): void {
    const sleeve = this.sleeve;
    if (line instanceof Rope) {
      check(sleeve.trace_chain(line.handle as Chain));
      return;
    }
    const isFlat = !isAttribute(line) && typeof line?.[0] !== "object";
    const size = isAttribute(line) ? line.count : line?.length;
    if (size !== this.#points * (isFlat ? 3 : 1))
      throw new RangeError(`line must be a Rope, or ${this.#points} points`);
    if (isAttribute(line)) checkItemSize("line", line);
    const numbers = memory();
    const first = this.#input / 8;
    for (let i = 0; i < size; i++) {
      if (isAttribute(line)) {
        numbers[first + 3 * i] = line.getX(i);
        numbers[first + 3 * i + 1] = line.getY(i);
        numbers[first + 3 * i + 2] = line.getZ(i);
      } else if (isFlat) numbers[first + i] = number("line", line[i]);
      else copyVector(vector("line", line[i] as VectorInput), numbers, first + 3 * i);
    }
    check(sleeve.trace());
  }

  /** Fills buffers of yours with x, y and z of each vertex and its normal, for the last trace. */
  readMesh(positions: PointsOutput, normals?: PointsOutput): void {
    check(this.sleeve.write(number("radius", this.radius)));
    // A view goes empty when the memory grows.
    if (this.#positions.length === 0) {
      const size = 3 * this.vertices;
      this.#positions = new Float32Array(wasm.memory.buffer, this.#output, size);
      this.#normals = new Float32Array(wasm.memory.buffer, this.#output + 4 * size, size);
    }
    const size = this.#positions.length;
    if (normals) checkRoom("normals", normals, this.#normals, 0, size);
    fill("positions", positions, this.#positions, 0, size);
    if (normals) fill("normals", normals, this.#normals, 0, size);
  }

  /** Fills `out` with the frame at a point, as a quaternion that turns the y axis along the line. */
  readRotation<T extends VectorOutput>(point: number, out: T): T {
    return writeVector(out, found("point", check(this.sleeve.rotation(count("point", point)))), 4);
  }

  declare [Symbol.dispose]: () => void;

  /** Frees its wasm memory now, rather than when it is collected. It cannot be used again. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** @internal */
  get sleeve(): Sleeve {
    return alive("tube", this.#handle);
  }
}
