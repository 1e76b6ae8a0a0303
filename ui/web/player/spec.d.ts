// Written by `python -m ui.scene.typescript` from ui/scene/marks.py and stage.py. Do not edit.

declare namespace Spec {
  type Mark = Points | Edges | Regions | Field | Centres | Ellipses | Rings | Line | Bars | Rules | Handle | Dendrogram | Labels | Image | Matrix;
  type Panel = Plot | Sheet;
  interface Points { type: "points"; hidden?: boolean | Track; xy: Numbers | Track; labels?: Integers | Track; soft?: boolean; shares?: Integers | Track; hollow?: Integers | Track; radius?: number; rows?: Integers; row_names?: Array<string>; names?: Array<string>; pick?: string }
  interface Edges { type: "edges"; hidden?: boolean | Track; xy: Numbers | Track; pairs: Integers | Track; labels?: Integers | Track; strength?: Integers | Track; ink?: number | "text" | "muted" | "accent"; dashed?: boolean; width: number }
  interface Regions { type: "regions"; hidden?: boolean | Track; xy: Numbers | Track; offsets?: Numbers | Track; outline?: boolean }
  interface Field { type: "field"; hidden?: boolean | Track; xy: Numbers | Track; offsets: Numbers | Track; curvature?: Numbers | Track; slope?: Numbers | Track; tau?: number | Track; show: number | string; strength: number; numbers?: Integers }
  interface Centres { type: "centres"; hidden?: boolean | Track; xy: Numbers | Track; trail: Array<Numbers>; numbers?: Integers; radius: number; drag?: "place" | "probe" | Track; sse?: number | Track }
  interface Ellipses { type: "ellipses"; hidden?: boolean | Track; shapes: Numbers | Track; ink?: number | "text" | "muted" | "accent"; dashed?: boolean; width?: number }
  interface Rings { type: "rings"; hidden?: boolean | Track; xy: Numbers | Track; radius: number }
  interface Line { type: "line"; hidden?: boolean | Track; xy: Numbers | Track; upto?: number | Track; ink: number | "text" | "muted" | "accent"; stairs?: boolean; dots?: boolean; dashed?: boolean }
  interface Bars { type: "bars"; hidden?: boolean | Track; xy: Numbers | Track; base?: Numbers | Track; inks: Array<number | "text" | "muted" | "accent"> | Track; current?: number | Track; width: number; tips?: Array<string> | Track; pick?: string }
  interface Rules { type: "rules"; hidden?: boolean | Track; x: Array<number> | Track; y: Array<number> | Track; ink: number | "text" | "muted" | "accent" }
  interface Handle { type: "handle"; hidden?: boolean | Track; y: number | Track; text: string | Track; event: string; stops?: Numbers; curve?: Numbers; hint: string }
  interface Dendrogram { type: "dendrogram"; hidden?: boolean | Track; merges: Numbers; labels: Integers | Track; upto: number | Track; cut: number | Track }
  interface Labels { type: "labels"; hidden?: boolean | Track; xy: Numbers | Track; texts: Array<string> | Track; inks?: Array<number | "text" | "muted" | "accent"> | Track; rise: number; size: number; pick?: string }
  interface Image { type: "image"; hidden?: boolean | Track; cells: Integers | Track; width: number; labels?: Integers | Track; ink?: number }
  interface Matrix { type: "matrix"; hidden?: boolean | Track; order: Integers; rows: Integers }
  interface Plot { type: "plot"; area: string; title: string | Track; x: Axis | Track; y: Axis | Track; layers: Array<Mark>; legend?: Array<[number, string]> | Track; seek?: Numbers | Integers; equal?: boolean; zoom?: boolean; wide?: boolean }
  interface Sheet { type: "sheet"; area: string; title: string | Track; rows: Array<Array<string>> | Track; header?: Array<string> | Track; active?: number | Track; foot: string | Track; point?: number }
  interface Axis { range: [number, number]; label: string; log?: boolean; whole?: boolean; hidden?: boolean; cells?: boolean; names?: Array<string> }
  interface Grid { areas: Array<string>; columns: string; rows: string }
  interface Action { name: string; label: string | Track }
  interface Temperature { low: number; high: number; k: number; distances: Numbers }
  interface Scene { captions: Array<string>; panels: Array<Panel>; grid: Grid; note: string; invitation: string; counter?: Array<string>; pace: number; actions: Array<Action>; temperature?: Temperature }
}
