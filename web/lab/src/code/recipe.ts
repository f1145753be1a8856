/** The parts of a program in one language, and how they are put together. */

export type Settings = Readonly<Record<string, number>>;

/** A line that is not wanted is false. */
type Lines = (string | false)[];

export interface Parts {
  readonly imports: string;
  readonly setUp: Lines;
  /** What is done in each frame. It may use `dt`, and `t`, which is the time at its end. */
  readonly frame: Lines;
  /** What is printed after it. */
  readonly reading: string;
}

export interface Recipe {
  /** The columns of a run that the reading holds. */
  readonly shows: string;
  readonly rust: Parts;
  readonly typescript: Parts;
}

/** A number that both languages read as the same float. */
export function float(value = 0): string {
  return String(value + 0).replace(/^-?\d+$/, "$&.0");
}

export function point(...parts: number[]): string {
  return `[${parts.map((part) => float(part)).join(", ")}]`;
}

/** The end of a rod that hangs from the origin. */
export function rodEnd(length: number, angle: number): [number, number] {
  return [length * Math.sin(angle), -length * Math.cos(angle)];
}

function indented(depth: number, lines: Lines): string {
  return lines.flatMap((line) => (line ? `${" ".repeat(depth)}${line}\n` : [])).join("");
}

/** The stage's own rate, so that what is steered from frame to frame is steered alike. */
const RATE = 120;

export function rustProgram(
  { rust: { imports, setUp, frame, reading }, shows }: Recipe,
  seconds: number,
): string {
  const each = [
    "let t = f64::from(frame) * dt;",
    ...frame,
    `println!("{t:.3} {:?}", ${reading}); // ${shows}`,
  ];
  return `use huygens::${imports};

fn main() -> Result<(), huygens::Error> {
${indented(4, [...setUp, `let dt = 1.0 / ${RATE}.0;`])}    for frame in 1..=${Math.ceil(RATE * seconds)} {
${indented(8, each)}    }
    Ok(())
}
`;
}

export function typescriptProgram(
  { typescript: { imports, setUp, frame, reading }, shows }: Recipe,
  seconds: number,
): string {
  const each = ["const t = frame * dt;", ...frame, `console.log(t.toFixed(3), ${reading}); // ${shows}`];
  return `import ${imports};

${indented(0, [...setUp, `const dt = 1 / ${RATE};`])}for (let frame = 1; frame <= ${Math.ceil(RATE * seconds)}; frame++) {
${indented(2, each)}}
`;
}
