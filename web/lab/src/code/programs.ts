/** Whole programs for the systems that the library has. The tests hold each to the stage's motion. */

import { type Scene, tune } from "huygens/study";
import { grapple, lamp, sign } from "./hanging.js";
import { float, type Recipe, rustProgram, type Settings, typescriptProgram } from "./recipe.js";
import { bridge, cable, net, rope, tackle } from "./ropes.js";

function spring({
  mass = 1,
  damping,
  stiffness,
  position,
  velocity = 0,
  target = 0,
  force = 0,
}: Settings): Recipe {
  return {
    shows: "position",
    rust: {
      imports: "{Spring, Tuning}",
      setUp: [
        `let tuning = Tuning::physical(${[mass, damping, stiffness].map((it) => float(it)).join(", ")})?;`,
        `let mut spring = Spring::new(tuning, ${float(position)}_f64);`,
        `spring.set_target(${float(target)});`,
        velocity !== 0 && `spring.add_velocity(${float(velocity)});`,
        force !== 0 && `spring.set_force(${float(force)});`,
      ],
      frame: ["spring.step(dt);"],
      reading: "spring.position()",
    },
    typescript: {
      imports: '{ Spring } from "huygens"',
      setUp: [
        `const spring = new Spring({ mass: ${mass}, damping: ${damping}, stiffness: ${stiffness}, position: ${position} });`,
        `spring.setTarget(${target});`,
        velocity !== 0 && `spring.addVelocity(${velocity});`,
        force !== 0 && `spring.setForce(${force});`,
      ],
      frame: ["spring.step(dt);"],
      reading: "spring.position",
    },
  };
}

const recipes = new Map(Object.entries({ spring, rope, bridge, cable, net, tackle, lamp, sign, grapple }));

function css({ mass = 1, damping = 0, stiffness = 0 }: Settings): string {
  const { css } = tune({ mass, damping, stiffness });
  return css
    ? `transition: transform ${css};`
    : "/* It must settle to be written as CSS: add damping or stiffness. */";
}

/** A scene's programs by their language, if it has any. */
export function programs({ system, settings, duration }: Scene): Record<string, string> {
  const recipe = recipes.get(system)?.(settings);
  if (!recipe) return {};
  const both = { Rust: rustProgram(recipe, duration), TypeScript: typescriptProgram(recipe, duration) };
  return system === "spring" ? { ...both, CSS: css(settings) } : both;
}
