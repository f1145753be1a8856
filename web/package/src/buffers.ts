/** Many points, in and out of arrays and of Three.js attributes of any layout. */

/** As much of a `THREE.BufferAttribute`, or of an `InterleavedBufferAttribute`, as is needed. */
export interface Attribute {
  readonly array: ArrayLike<number>;
  readonly itemSize: number;
  readonly count: number;
  readonly normalized: boolean;
  needsUpdate: boolean;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
  setXYZ(index: number, x: number, y: number, z: number): unknown;
}

/** The geometry of a `Line2`, or of a `LineSegments2`. */
export interface WideLine {
  readonly isLineSegmentsGeometry: true;
  readonly attributes: object;
}

/** Somewhere to write many points: a flat array, a geometry's attribute, or the geometry of a `Line2`. */
export type PointsOutput =
  | Float32Array
  | Float64Array
  | number[]
  | Attribute
  | WideLine
  | { readonly array: ArrayLike<number>; needsUpdate: boolean };

type Floats = Float32Array | Float64Array | number[];
type Ends = Record<"instanceStart" | "instanceEnd", Attribute>;

/** A typed array's name. Unlike `instanceof`, it holds across frames and in Jest. */
const kindOf = (it: unknown): string => (it as Int8Array | undefined)?.[Symbol.toStringTag] ?? "";

function isFloats(it: unknown): it is Floats {
  return Array.isArray(it) || kindOf(it) === "Float32Array" || kindOf(it) === "Float64Array";
}

/** @internal */
export const isAttribute = (it: unknown): it is Attribute =>
  typeof it === "object" && it !== null && "getX" in it && "itemSize" in it;

/** @internal */
export function checkItemSize(name: string, { itemSize }: Attribute): void {
  if (itemSize < 3) throw new TypeError(`${name} has an itemSize of ${itemSize}: it needs 3, for x, y and z`);
}

/** The plain array behind `out`, if it is x, y and z of each point in turn. */
function plainArray(name: string, out: PointsOutput): Floats | undefined {
  if (isFloats(out)) return out;
  if (isAttribute(out))
    return isFloats(out.array) && out.itemSize === 3 && !("data" in out) ? out.array : undefined;
  if (typeof out === "object" && out !== null) {
    if ("stride" in out) throw new TypeError(`${name} is an InterleavedBuffer: give one of its attributes`);
    if ("array" in out && isFloats(out.array)) return out.array;
    if ("attributes" in out && "instanceEnd" in out.attributes) return undefined;
  }
  throw new TypeError(
    `${name} must be an array of floats, a geometry's attribute, or the geometry of a Line2 that has positions`,
  );
}

/** How many points `out` holds. @internal */
export function capacity(name: string, out: PointsOutput): number {
  const array = plainArray(name, out);
  if (array) return Math.floor(array.length / 3);
  if (isAttribute(out)) return out.count;
  const { count } = ((out as WideLine).attributes as Ends).instanceStart;
  return "isLineGeometry" in out ? count + 1 : 2 * count;
}

/** Throws unless `out` can hold `size` of `numbers`, from `first` on. @internal */
export function checkRoom(
  name: string,
  out: PointsOutput,
  numbers: ArrayLike<number>,
  first: number,
  size: number,
): void {
  if (!Array.isArray(out) && 3 * capacity(name, out) < size) {
    const isWide = isAttribute(out) && "data" in out && "meshPerAttribute" in (out.data as object);
    throw new RangeError(
      `${name} must hold ${size} numbers${isWide ? ": for a Line2, give its geometry" : ""}`,
    );
  }
  if (!isAttribute(out)) return;
  checkItemSize(name, out);
  const kind = kindOf(out.array);
  if (kind.startsWith("Float") || "isFloat16BufferAttribute" in out) return;
  if (!out.normalized) throw new TypeError(`${name} holds whole numbers, as ${kind}: make it a Float32Array`);
  const least = kind.startsWith("U") ? 0 : -1;
  for (let i = first; i < first + size; i++) {
    const value = numbers[i] as number;
    if (value < least - 1e-6 || value > 1 + 1e-6)
      throw new RangeError(`${name} is normalized, and cannot hold ${value}: make it a Float32Array`);
  }
}

function setEach(
  out: Attribute,
  numbers: ArrayLike<number>,
  first: number,
  stride: number,
  count: number,
): void {
  for (let i = 0, at = first; i < count; i++, at += stride)
    out.setXYZ(i, numbers[at] as number, numbers[at + 1] as number, numbers[at + 2] as number);
  out.needsUpdate = true;
}

/** Writes `size` of `numbers` to `out`, from `first` on. An attribute is marked as changed. @internal */
export function fill<T extends PointsOutput>(
  name: string,
  out: T,
  numbers: ArrayLike<number>,
  first: number,
  size: number,
): T {
  checkRoom(name, out, numbers, first, size);
  const array = plainArray(name, out);
  if (array) {
    if (size === numbers.length && !Array.isArray(array)) array.set(numbers);
    else for (let i = 0; i < size; i++) array[i] = numbers[first + i] as number;
    if ("array" in out) out.needsUpdate = true;
  } else if (isAttribute(out)) setEach(out, numbers, first, 3, size / 3);
  else {
    const { instanceStart, instanceEnd } = (out as WideLine).attributes as Ends;
    const stride = "isLineGeometry" in out ? 3 : 6;
    const count = stride === 3 ? size / 3 - 1 : Math.floor(size / 6);
    setEach(instanceStart, numbers, first, stride, count);
    setEach(instanceEnd, numbers, first + 3, stride, count);
  }
  return out;
}

let staged = new Float64Array(0);

/** Room for so many points on their way out, which is used again and again. @internal */
export function staging(points: number): Float64Array {
  if (staged.length < 3 * points) staged = new Float64Array(3 * points);
  return staged;
}
