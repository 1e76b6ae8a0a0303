// The shapes that the modules share. A scene's own are in spec.d.ts.

type Numbers = Float64Array | Float32Array;
type Integers = Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array;
type Rgb = [number, number, number];
type Emit = (type: string, details?: Record<string, unknown>) => void;

/** Where the player stands: on `frame`, `blend` of the way there from frame `from`. */
interface Moment { frame: number; from: number; blend: number; tau: number; soft: Soft | null }
/** Memberships of the drawn points at the current τ. */
interface Soft { k: number; distances: Numbers; memberships: Float32Array; labels: Int16Array }
/** Unless it `foresees`, a chart shows nothing of the frames to come. */
interface Theme { text: string; muted: string; grid: string; background: string; accent: string; font: string; dark: boolean; palette: Rgb[]; scale: number; leastType: number; foresees: boolean }

type Scene = Spec.Scene;
type Axis = Spec.Axis;
type Track = import("./wire.js").Track;
/** A part of a scene at one moment: each `Track` has given way to one of its values. */
type Now<Part> = { [Key in keyof Part]: Exclude<Part[Key], Track> };

/** What belongs to one visitor, sent beside a scene that many may share. */
interface Cue { scene: string; run: string; start: number; follow: boolean; large: boolean; name: string; loops?: boolean; move?: Move | null; heard?: Heard; lesson?: Lesson }
/** The step of a course that is at `place` among its `names` and `titles`. */
interface Lesson { names: string[]; titles: string[]; place: number; question: string; answer: string; moments: number[] }
/** Tells the player where to stand, once. */
interface Move { id: string; position: number | null; play: boolean; resume: boolean }
/** The last of a widget's events that a session of the server had heard. */
interface Heard { session: string; id: number }

/** What a layer draws with. `memo` lasts from one frame to the next. */
interface Brush {
  /** The plot's points, which badges keep clear of. */
  data: Numbers | undefined;
  context: CanvasRenderingContext2D;
  view: import("./viewport.js").Viewport;
  theme: Theme;
  moment: Moment;
  memo: Record<string, any>;
}

interface Panel {
  takes(spec: Spec.Plot | Spec.Sheet): boolean;
  element: HTMLElement;
  draw(moment: Moment, theme: Theme): void;
}

/** What a panel may ask of its player. */
interface Host { redraw(): void; seek(position: number): void; say(text: string): void; emit: Emit | null }

/** The part of Streamlit's component API that is used. */
interface Component {
  data: any;
  parentElement: HTMLElement;
  setStateValue(name: string, value: unknown): void;
}
