import type { Column, Head, Rows } from "../generated/study.js";

/** Rows of numbers under named columns. */
export class Table {
  /** The columns, in the order of a row. */
  readonly columns: readonly Column[];
  /** Every row, one after another. */
  readonly values: Float64Array;
  /** Reasons to doubt it, or why it is shorter than usual. */
  readonly warnings: readonly string[];

  /** @internal */
  constructor(rows: Rows) {
    const { columns, warnings }: Head = JSON.parse(rows.head());
    [this.columns, this.warnings, this.values] = [columns, warnings, rows.into_values()];
  }

  /** How many rows there are. */
  get length(): number {
    return this.values.length / this.columns.length;
  }

  /** A copy of one column. */
  column(name: string): Float64Array {
    const names = this.columns.map((column) => column.name);
    const index = names.indexOf(name);
    if (index < 0) throw new RangeError(`there is no column ${name}; the columns are ${names.join(", ")}`);
    return this.values.filter((_, place) => place % names.length === index);
  }

  /** One row, by column name. A negative index counts from the end. */
  row(index: number): Record<string, number> {
    if (!Number.isInteger(index) || index >= this.length || index < -this.length) {
      throw new RangeError(`index must be one of the table's ${this.length} rows`);
    }
    const first = index * this.columns.length;
    return Object.fromEntries(this.columns.map(({ name }, i) => [name, this.values.at(first + i) as number]));
  }

  /** The table as CSV with a header, whose floats read back to the bit. */
  toCsv(): string {
    const width = this.columns.length;
    const lines = [this.columns.map((column) => column.name).join(",")];
    for (let first = 0; first < this.values.length; first += width) {
      lines.push(this.values.subarray(first, first + width).join(","));
    }
    return `${lines.join("\n")}\n`;
  }
}
