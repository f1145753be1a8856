/** The catalogue of systems, and what one does with them: runs, maps, sections and fits. */

import { tag } from "./arguments.js";
import { Section } from "./study/analysis.js";
import { Player } from "./study/player.js";
import { Table } from "./study/table.js";

export {
  type Axis,
  type Bifurcation,
  bifurcation,
  lyapunov,
  type MapOptions,
  type Modes,
  map,
  modes,
  type Orbit,
  poincare,
  type Resonance,
  resonance,
  Section,
  type Spectrum,
  type SweepOptions,
} from "./study/analysis.js";
export {
  type Column,
  catalogue,
  methods,
  type Preset,
  planets,
  type Setting,
  type System,
  system,
} from "./study/catalogue.js";
export {
  type Curve,
  type Figure,
  type Findings,
  type FitData,
  type FitOptions,
  type FitRequest,
  type FitSubject,
  fitData,
  previewData,
} from "./study/fit.js";
export {
  type Body,
  type Drawing,
  type Line,
  type Notes,
  Player,
  type Role,
  type Sample,
} from "./study/player.js";
export {
  fromLink,
  fromToml,
  resolve,
  run,
  type Scene,
  type SceneOptions,
  type Tuned,
  toLink,
  toToml,
  tune,
} from "./study/scene.js";
export { Table } from "./study/table.js";

tag({ Section, Player, Table });
