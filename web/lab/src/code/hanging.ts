/** Programs for lamps, signs and grapples. */

import { float, point, type Recipe, rodEnd, type Settings } from "./recipe.js";

/** What makes one hanging body differ from another: in Rust, then in TypeScript. */
interface Difference {
  readonly make: [string[], string];
  readonly more: string[];
  readonly frame: [string, string];
}

function hung({ mass, gravity = 0, damping, angle }: Settings, { make, more, frame }: Difference): Recipe {
  return {
    shows: "angle",
    rust: {
      imports: "rope::Lamp",
      setUp: [
        ...make[0],
        `lamp.set_mass(${float(mass)})?;`,
        `lamp.set_gravity(${point(0, -gravity)})?;`,
        `lamp.set_damping(${float(damping)})?;`,
        `lamp.reset(${float(angle)});`,
      ],
      frame: [frame[0], "lamp.step(dt);"],
      reading: "lamp.angle()",
    },
    typescript: {
      imports: '{ Lamp } from "huygens/rope"',
      setUp: [
        "const lamp = new Lamp({",
        `  ${make[1]}, hinge: [0, 0, 1], angle: ${angle},`,
        `  mass: ${mass}, gravity: ${gravity}, damping: ${damping},`,
        "});",
        ...more,
      ],
      frame: [frame[1], "lamp.step(dt);"],
      reading: "lamp.angle",
    },
  };
}

export function lamp(settings: Settings): Recipe {
  const { length, cart_travel: travel = 0, cart_frequency: frequency } = settings;
  const pivot = point(-travel, 0);
  const cart = (math: string): string => `[${float(-travel)} * ${math}cos(${float(frequency)} * t), 0.0]`;
  return hung(settings, {
    make: [
      [`let mut lamp = Lamp::<2, f64>::new(${pivot}, ${float(length)})?;`],
      `pivot: ${pivot}, length: ${length}`,
    ],
    more: [],
    frame: [`lamp.move_pivot(${cart("f64::")});`, `lamp.movePivot(${cart("Math.")});`],
  });
}

export function sign(settings: Settings): Recipe {
  const { length, mass = 1, wind, limit = 0, restitution } = settings;
  const [drag, stops] = [
    float(wind ? 0.8 / mass : 0),
    [-limit, limit, restitution].map((it) => float(it)).join(", "),
  ];
  const gust = (math: string): string =>
    `[${float(wind)} * (1.0 + 0.6 * ${math}sin(1.1 * t) + 0.4 * ${math}sin(2.9 * t)), 0.0]`;
  const make = [
    `let mut lamp = Lamp::<2, f64>::rod([0.0, 0.0], ${float(length)})?;`,
    `lamp.set_air_drag(${drag})?;`,
    `lamp.set_limits(${stops})?;`,
  ];
  return hung(settings, {
    make: [make, `rodLength: ${length}, airDrag: ${drag}`],
    more: [`lamp.setLimits(${stops});`],
    frame: [`lamp.set_wind(${gust("f64::")});`, `lamp.setWind(${gust("Math.")});`],
  });
}

export function grapple({
  length = 1,
  angle = 0,
  gravity = 0,
  damping,
  pump = 0,
  peg_depth: depth = 0,
}: Settings): Recipe {
  const [start, peg] = [point(...rodEnd(length, angle)), point(0, -depth)];
  return {
    shows: "x, y",
    rust: {
      imports: "rope::Grapple",
      setUp: [
        `let mut grapple = Grapple::<2, f64>::attach([0.0, 0.0], ${start}, [0.0, 0.0])?;`,
        `grapple.set_gravity(${point(0, -gravity)})?;`,
        `grapple.set_damping(${float(damping)})?;`,
        depth > 0 && `let peg = ${peg};`,
      ],
      frame: [
        pump > 0 && `grapple.set_pump([f64::copysign(${float(pump)}, grapple.velocity()[0]), 0.0]);`,
        depth > 0
          ? "grapple.step_wrapping(dt, |sweep| sweep.catches(peg).then_some(peg));"
          : "grapple.step(dt);",
      ],
      reading: "grapple.position()",
    },
    typescript: {
      imports: '{ Grapple } from "huygens/rope"',
      setUp: [
        depth > 0 && `const peg = ${peg};`,
        "const grapple = new Grapple({",
        `  anchor: [0, 0], position: ${start}, gravity: ${gravity}, damping: ${damping},`,
        depth > 0 && "  corner: (sweep) => (sweep.catches(peg) ? peg : undefined),",
        "});",
      ],
      frame: [
        pump > 0 && `grapple.setPump([grapple.readVelocity([0, 0])[0] < 0 ? -${pump} : ${pump}, 0]);`,
        "grapple.step(dt);",
      ],
      reading: "grapple.readPosition([0, 0])",
    },
  };
}
