/** Names and numbers as people read them. */

import type { Column } from "huygens/study";

/** `angular_velocity1` as "Angular velocity 1". A symbol, or a heading from a file, stays as it is. */
export function titleOf(name: string): string {
  if (/^\p{L}\d?$|[ (]/u.test(name)) return name;
  return name
    .replace(/[_-]/g, " ")
    .replace(/(?<=\p{L}{2})\d+\b/u, " $&")
    .replace(/^[a-z](?! )/, (first) => first.toUpperCase());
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

/** "1.6339 ± 0.0012": two digits of the error, and the value to the same place. */
export function withError(value: number, error: number | null): string {
  if (value === Number.NEGATIVE_INFINITY) return "−∞";
  if (error === null) return String(rounded(value, 5));
  const places = Math.min(12, Math.max(0, 1 - Math.floor(Math.log10(error))));
  return `${value.toFixed(places)} ± ${error.toFixed(places)}`;
}

/** A name and its text, for a menu. */
export function choice({ name }: { name: string }): [string, string] {
  return [name, titleOf(name)];
}

/** With a capital and a full stop. */
export function sentence(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");
}
