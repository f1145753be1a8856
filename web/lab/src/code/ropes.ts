/** Programs for ropes and rigs. */

import { resolve, run } from "huygens/study";
import { float, point, type Recipe, rodEnd, type Settings } from "./recipe.js";

/** Gravity, damping, wind and strength, as Rust's setters and as TypeScript's options. */
function conditions(name: string, settings: Settings, depth: number[] = []): [(string | false)[], string] {
  const { gravity = 0, damping = 0, wind = 0, breaking_tension: strength = 0 } = settings;
  const setters = [
    `${name}.set_gravity(${point(0, -gravity, ...depth)})?;`,
    `${name}.set_damping(${float(damping)})?;`,
    wind !== 0 && `${name}.set_wind(${point(wind, 0)});`,
    strength > 0 && `${name}.set_breaking_tension(Some(${float(strength)}))?;`,
  ];
  const options = [
    `gravity: ${gravity}`,
    `damping: ${damping}`,
    wind && `wind: [${wind}, 0]`,
    strength && `breakingTension: ${strength}`,
  ];
  return [setters, options.filter(Boolean).join(", ")];
}

/** A rope that is made by `make` in Rust or from `shape` in TypeScript, and then has more done to it. */
function line(
  settings: Settings,
  make: string,
  shape: string,
  [rust, typescript]: (string | false)[][],
  imports = "Rope",
): Recipe {
  const { links, rope_mass: mass, end_mass: weight } = settings;
  const [setters, options] = conditions("rope", settings);
  const masses = `ropeMass: ${mass}${weight === undefined ? "" : `, endMass: ${weight}`}`;
  return {
    shows: "x, y",
    rust: {
      imports: `rope::${imports}`,
      setUp: [
        `let mut rope = Rope::<2, f64>::${make}?;`,
        `rope.set_rope_mass(${float(mass)})?;`,
        weight !== undefined && `rope.set_end_mass(${float(weight)})?;`,
        ...setters,
        ...(rust ?? []),
      ],
      frame: ["rope.step(dt);"],
      reading: "rope.position(rope.links())",
    },
    typescript: {
      imports: '{ Rope } from "huygens/rope"',
      setUp: [
        "const rope = new Rope({",
        `  ${shape}, links: ${links},`,
        `  ${masses}, ${options},`,
        "});",
        ...(typescript ?? []),
      ],
      frame: ["rope.step(dt);"],
      reading: "rope.readPosition(rope.links, [0, 0])",
    },
  };
}

export function rope(settings: Settings): Recipe {
  const { length = 1, angle = 0, links, peg_radius: radius = 0 } = settings;
  // JavaScript's cosine can differ from the stage's in its last bit, which a peg would magnify.
  const { x = 0, y = 0 } = run(resolve({ system: "rope", settings: { length, angle }, duration: 0.01 })).row(
    0,
  );
  const [end, peg] = [point(x, y), point(angle < 0 ? radius : -radius, -length / 2)];
  const more = [
    [radius > 0 && `rope.add_collider(Collider::sphere(${peg}, ${float(radius)})?.with_friction(0.1)?)?;`],
    [radius > 0 && `rope.addCollider({ centre: ${peg}, radius: ${radius}, friction: 0.1 });`],
  ];
  return line(
    settings,
    `new([0.0, 0.0], ${end}, ${links})`,
    `start: [0, 0], end: ${end}`,
    more,
    radius > 0 ? "{Collider, Rope}" : "Rope",
  );
}

export function bridge(settings: Settings): Recipe {
  const { length = 1, span = 1, links, load_mass: load, walking_speed: speed = 0 } = settings;
  const [left, right, middle] = [point(-span / 2, 0), point(span / 2, 0), float(length / 2)];
  const { rust, typescript } = line(
    settings,
    `bridge(${left}, ${right}, ${float(length)}, ${links})`,
    `start: ${left}, end: ${right}, length: ${length}`,
    [
      [`let load = rope.add_load(${float(load)}, ${middle})?;`, "rope.settle();"],
      [`const load = rope.addLoad(${load}, ${middle});`, "rope.settle();"],
    ],
  );
  const lap = `(${float(speed / length)} * t + 1.35) % 1.8 - 0.9`;
  return {
    shows: "sag",
    rust: {
      ...rust,
      frame: [`rope.move_load(load, ${float(length)} * (0.05 + f64::abs(${lap})));`, ...rust.frame],
      reading: "rope.sag()",
    },
    typescript: {
      ...typescript,
      frame: [`rope.moveLoad(load, ${length} * (0.05 + Math.abs(${lap})));`, ...typescript.frame],
      reading: "rope.sag",
    },
  };
}

export function cable(settings: Settings): Recipe {
  const { length = 1, links = 1, clamp_angle: angle = 0, curl = 0, bend_stiffness: stiffness } = settings;
  const [clamp, link, turn] = [
    point(...rodEnd(1, angle)),
    float(length / links),
    `${float(angle)} + ${float(curl / links)} * (k + 0.5)`,
  ];
  const { shows, rust, typescript } = line(
    settings,
    `along(shape.clone(), ${links})`,
    "path: shape, restShape: shape",
    [
      [
        `rope.set_bend_stiffness(${float(stiffness)})?;`,
        "rope.set_rest_shape(shape)?;",
        `rope.clamp(0, ${clamp});`,
      ],
      [`rope.setBendStiffness(${stiffness});`, `rope.clamp(0, ${clamp});`],
    ],
  );
  const shapes = [
    [
      "let mut shape = vec![[0.0, 0.0]];",
      `for k in (0..${links}).map(f64::from) {`,
      `    let ([x, y], angle) = (shape[shape.len() - 1], ${turn});`,
      `    shape.push([x + ${link} * f64::sin(angle), y - ${link} * f64::cos(angle)]);`,
      "}",
    ],
    [
      "const shape = [[0, 0]];",
      `for (let k = 0; k < ${links}; k++) {`,
      `  const [[x, y], angle] = [shape[k], ${turn}];`,
      `  shape.push([x + ${link} * Math.sin(angle), y - ${link} * Math.cos(angle)]);`,
      "}",
    ],
  ] as const;
  return {
    shows,
    rust: { ...rust, setUp: [...shapes[0], ...rust.setUp] },
    typescript: { ...typescript, setUp: [...shapes[1], ...typescript.setUp] },
  };
}

export function net(settings: Settings): Recipe {
  const {
    span = 1,
    knots,
    slack,
    rope_mass: mass,
    height = 0,
    ball_radius: radius,
    ball_mass: weight,
  } = settings;
  const [half, [setters, options]] = [span / 2, conditions("rig", settings, [0])];
  const corners = `[${[-half, half].flatMap((z) => [point(-half, 0, z), point(half, 0, z)]).join(", ")}]`;
  const ball = `plan.ball(${point(0.2 * half, height, 0.1 * half)}, ${float(radius)}, ${float(weight)})`;
  return {
    shows: "x, y, z",
    rust: {
      imports: "rope::RigPlan",
      setUp: [
        "let mut plan = RigPlan::<3, f64>::new();",
        `plan.net(${corners}, [${knots}; 2], ${float(slack)}, ${float(mass)})?;`,
        `let ball = ${ball}?;`,
        "let mut rig = plan.build()?;",
        ...setters,
        "rig.settle();",
      ],
      frame: ["rig.step(dt);"],
      reading: "rig.position(ball)",
    },
    typescript: {
      imports: '{ Rig, RigPlan } from "huygens/rig"',
      setUp: [
        "const plan = new RigPlan();",
        `plan.net({ corners: ${corners}, rows: ${knots}, columns: ${knots}, slack: ${slack}, mass: ${mass} });`,
        `const ball = ${ball};`,
        `const rig = new Rig(plan, { ${options} });`,
        "rig.settle();",
      ],
      frame: ["rig.step(dt);"],
      reading: "rig.readPosition(ball, [0, 0, 0])",
    },
  };
}

export function tackle(settings: Settings): Recipe {
  const { parts = 1, load_mass: load, effort_mass: effort } = settings;
  const [setters, options] = conditions("rig", settings);
  // The rope goes to and fro between the two blocks, and leaves by the upper one.
  const [start, ...over] = [
    ...Array.from({ length: parts + 1 }, (_, i) => ((parts - i) % 2 ? "load" : "block")),
    "lead",
  ];
  const knots = [
    `load = plan.${parts > 1 ? "pulley" : "knot"}([0.0, -2.0], ${float(load)})`,
    `effort = plan.knot([1.0, -1.0], ${float(effort)})`,
    "block = plan.pulley([0.0, 0.0], 0.0)",
    "lead = plan.pulley([1.0, 0.0], 0.0)",
  ];
  return {
    shows: "the load's place",
    rust: {
      imports: "rope::{Collider, Colliders, RigPlan, Strand}",
      setUp: [
        "let mut plan = RigPlan::<2, f64>::new();",
        ...knots.map((knot) => `let ${knot}?;`),
        "plan.pin(block)?;",
        "plan.pin(lead)?;",
        `plan.add(Strand::rope(${start}, effort).over([${over.join(", ")}]))?;`,
        "let (mut rig, mut level) = (plan.build()?, Colliders::new());",
        "level.add(Collider::plane([0.0, -3.5], [0.0, 1.0])?)?;",
        ...setters,
      ],
      frame: ["rig.step_in(dt, &mut level);"],
      reading: "rig.position(load)",
    },
    typescript: {
      imports: '{ Colliders, Rig, RigPlan } from "huygens/rig"',
      setUp: [
        "const [plan, colliders] = [new RigPlan(), new Colliders()];",
        ...knots.map((knot) => `const ${knot};`),
        "plan.pin(block);",
        "plan.pin(lead);",
        `plan.rope(${start}, effort, { over: [${over.join(", ")}] });`,
        "colliders.add({ point: [0, -3.5], normal: [0, 1] });",
        `const rig = new Rig(plan, { colliders, ${options} });`,
      ],
      frame: ["rig.step(dt);"],
      reading: "rig.readPosition(load, [0, 0])",
    },
  };
}
