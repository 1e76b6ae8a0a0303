// What segments/explorer/ sends, and the shapes that the explorer's modules share.

declare module "*.css" { const text: string; export default text; }

declare namespace Explore {
  /** The records of data/conditions.py. */
  interface Range { type: "range"; column: string; low?: number | null; high?: number | null; negated?: boolean }
  interface Levels { type: "levels"; column: string; levels: (string | null)[]; negated?: boolean }
  interface Outline { type: "outline"; x: string; y: string; rings: number[][][]; log_x?: boolean; log_y?: boolean; negated?: boolean }
  interface Search { type: "search"; text: string; columns?: string[]; negated?: boolean }
  type Condition = Range | Levels | Outline | Search;

  /** What the visitor has chosen. `held` is a selection to compare with, and `row` is the marked row of the table. */
  interface View { x?: string | null; y?: string | null; colour?: string | null; selection: Condition[]; held: Condition[]; row?: number | null }

  /** A `role` marks a column that has a job of its own. Columns of one `unit` are drawn to one scale. */
  interface ColumnSpec {
    name: string; title: string; type: "number" | "date" | "levels" | "tags" | "text";
    role?: "name" | "ID" | "row" | "segment" | "runner-up" | "borderline" | "distance" | "component" | "neighbours" | "longitude" | "latitude";
    isMade?: boolean; isYear?: boolean; isHour?: boolean; isLog?: boolean; isOrdered?: boolean; unit?: string; divisor?: number; missing?: number;
  }
  type Slot = "table" | "answer" | "neighbours" | "space";
  interface Part { slot: Slot; key: string; columns: import("./column.js").Column[]; arrays: Record<string, any> }

  /** All that is small. `coming` are the parts that follow it. */
  interface Cue {
    name: string; noun: string; skipped: number; outcome: string | null; keys: Partial<Record<Slot, string>>; coming: Slot[]; view: View; opening: string[]; neighbours: string[];
    segments: { name: string; light: string; dark: string }[];
    actions: { label: string; help: string }[]; heard?: Heard;
  }
  interface Words { selection: Condition[]; held: Condition[]; traits: string[]; rule: string; outcome: string }
  /** The server, which a saved file lacks. */
  interface Host { emit: Emit; isAhead(heard: Heard | undefined): boolean }

  /** The rows that meet some conditions. */
  interface Rows { mask: Uint8Array; list: Uint32Array }
  interface Theme { dark: boolean; text: string; muted: string; faint: string; grid: string; background: string; selected: string; held: string; font: string }
}
