/** Names and numbers as people read them. */

import type { Column } from "huygens/study";

/** `angular_velocity1` as "Angular velocity 1". */
export function titleOf(name: string): string {
  if (/^[txyz]\d?$/.test(name)) return name;
  return name
    .replace(/[_-]/g, " ")
    .replace(/(\d)$/, " $1")
    .replace("  ", " ")
    .replace(/^./, (first) => first.toUpperCase());
}

/** Angles are shown in degrees, and all else as it is held. */
export function shown({ unit }: Pick<Column, "unit">): { unit: string; scale: number } {
  return unit === "rad" ? { unit: "°", scale: 180 / Math.PI } : { unit, scale: 1 };
}

/** "Angle (°)". */
export function labelOf(column: Column): string {
  return titleOf(column.name) + (column.unit && ` (${shown(column).unit})`);
}

export function rounded(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

/** A name and its text, for a menu. */
export function choice({ name }: { name: string }): [string, string] {
  return [name, titleOf(name)];
}
