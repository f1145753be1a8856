/** The address, which holds the whole set-up. */

import { fromLink, system, toLink } from "huygens/study";
import { Experiment, overlays, type Watching } from "./experiment.js";

export function linkOf({ scene, watching }: Experiment): string {
  const own = Object.entries(watching).map(([name, value]) => `lab.${name}=${value}`);
  return `#${toLink(scene).replace("?", `?${own.join("&")}&`)}`;
}

/** The experiment in a link. Throws if the link is damaged. */
export function open(link: string): Experiment {
  const text = decodeURIComponent(link);
  const scene = fromLink(text);
  const query = new URLSearchParams(text.split("?")[1]);
  const watching: Partial<Watching> = {};
  const read = <K extends keyof Watching>(
    name: K,
    parse: (text: string) => Watching[K],
    isValid: (value: Watching[K]) => boolean,
  ): void => {
    const given = query.get(`lab.${name}`);
    if (given === null) return;
    if (!isValid(parse(given)))
      throw new RangeError(`lab.${name} has a value that the laboratory never writes`);
    watching[name] = parse(given);
  };
  read("speed", Number, (speed) => speed >= 0.1 && speed <= 10);
  read("twins", Number, (twins) => Number.isInteger(twins) && twins >= 0 && twins <= 200);
  read("graph", String, (graph) => system(scene.system).columns.some(({ name }) => name === graph));
  read(
    "show",
    (names) => overlays.filter((name) => names.split(",").includes(name)),
    () => true,
  );
  return new Experiment(scene, watching);
}
