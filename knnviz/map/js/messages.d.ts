/**
 * What Python and the scripts tell each other. Each type names the Python that writes or reads it; change both together.
 *
 * A `row` is a position in the table, except in `Settings`. A list "for each k" has k's entry at k - 1.
 */

/** Across and up: a place in the data or on screen, or a size. */
export type Pair = [number, number];
/** The lowest corner and the highest. */
export type Box = [Pair, Pair];
/** Left, bottom, right and top. */
export type Zoom = [number, number, number, number];

// Questions and their answers: protocol.py

export interface Questions {
  overview: object;
  detail: Focus;
  links: { page: number };
  regions: { k: number; low: Pair; high: Pair; width: number; height: number };
  find: { text: string };
}

export interface Answers {
  overview: Scene;
  /** A handout stores a failure as an answer. The server refuses the question instead. */
  detail: Detail | Failure;
  links: LinkList;
  regions: Grid;
  find: { row: number };
}

export type Ask = <Kind extends keyof Questions>(question: { ask: Kind } & Questions[Kind]) => Promise<Answers[Kind]>;

/** A row, or the query's place. */
export type Focus = { row: number; at?: undefined } | { row?: undefined; at: Pair };

/** `overview.overview`. An empty sketch (`empty_overview`) lacks the optional fields. */
export interface Scene {
  /** Across and up for each row in turn. */
  positions: Float64Array;
  /** Each row's place in `styles`. */
  style: Int32Array;
  styles: Style[];
  /** The rows that have a marker. */
  drawn: Int32Array;
  /** The numbers that people see, or null where they equal the positions. */
  rowNumbers?: Int32Array | null;
  /** Whether each marker is captioned with its row's number. */
  numbered?: boolean;
  /** Plotly's layout of each axis. */
  axes: [object, object];
  /** The length on each axis that counts as one unit of distance. */
  units: Pair;
  bounds?: Box;
  oneColumn?: boolean;
  plotsTarget?: boolean;
  hasRegions?: boolean;
  /** The values of k up to which grids are asked for, ascending. */
  gridKs?: number[];
  shape?: Shape | null;
  canQuery?: boolean;
  /** The first query, or null to start on `startRow`. */
  start?: Pair | null;
  startRow?: number;
  /** A regression's colour scale. */
  scale?: [title: string, low: string, high: string] | null;
  target: string | null;
  title?: string;
  columns: string[];
  maxK: number;
  graph: Graph;
  curve: CurvePanel;
  notes: string[];
}

export interface Look {
  colour: string;
  /** Plotly's name for the marker. */
  symbol: string;
}

/** `styles.row_styles` */
export interface Style extends Look {
  label: string | null;
  /** Set for rows that do not vote. */
  aside?: true;
}

/** The metric's unit ball, whose corners have one coordinate if there is one column; or cosine's origin. */
export type Shape = { ball: [number, number?][]; apex?: undefined } | { ball?: undefined; apex: Pair };

export type Graph =
  | { token: string; k: number; pageSize: number; pages: number }
  | { token?: undefined; k?: undefined; pageSize?: undefined; pages: 0 };

/** `model.CurvePanel` */
export interface CurvePanel {
  /** Plotly's JSON. */
  figure: string | null;
  /** For each k. */
  readings: string[];
  note: string;
  problem: string | null;
}

/** `neighbor_detail.row_detail` and `query_detail` */
export interface Detail {
  /** Null for the query. */
  row: number | null;
  name: string;
  position: Pair;
  /** Its cells under `Scene.columns`. */
  own: string[];

  // For each neighbour, nearest first.
  rows: number[];
  names: string[];
  cells: string[][];
  distances: number[];
  fullVotes: string[];

  // For each k.
  voters: number[];
  fullVoters: number[];
  sharedVotes: string[];
  verdicts: string[];
  details: string[];
  supplies: string[];
  /** Each column's share of the distance, or -1 where the distance does not use it. */
  supplied: number[][];
  /** The prediction's place in `Scene.styles`, if there is a target. */
  predicted?: number[];
  /** A regression's prediction. */
  means?: number[];
  /** A classification's share of the vote for each of `classes`. */
  shares?: number[][];

  /** The classes that get a vote at any k. */
  classes?: number[];
}

/** Why there is no detail. */
export interface Failure {
  problem: string;
  position?: Pair | null;
  rows?: undefined;
}

/** `protocol.links`: `Graph.k` neighbours for each row of a page. `tied` is 1 for one as far as the one before it. */
export interface LinkList {
  rows: Int32Array;
  tied: Uint8Array;
}

/** `protocol.regions`: a layer for each k up to `k`, top line first. It holds places in `Scene.styles`, or a fit's values. */
export type Grid = { k: number; width: number; height: number; low: Pair; high: Pair } & (
  | { styles: Uint16Array; fit?: undefined }
  | { styles?: undefined; fit: Float64Array }
);

// The workspace and the edits to it: edits.py

/** `edits.map_state` */
export interface Settings {
  k: number;
  /** The pinned row's number. */
  row: number | null;
  query: Pair | null;
  links: boolean;
  zoom: Zoom | null;
}

/** `edits.snapshot` */
export interface Snapshot {
  workspace: string;
  /** For each sender, the number of its last edit that this includes. */
  applied: Partial<Record<string, number>>;
  state: Settings;
  pad: PadSettings | null;
}

/** `edits._pad` */
export interface PadSettings {
  brushes: (Look & { label: string })[];
  takesValue: boolean;
  bounds: Box;
  start: Pair;
  canUndo: boolean;
  canRedo: boolean;
}

/** `sketching.Stroke` */
export interface Stroke {
  tool: "add" | "move" | "relabel" | "erase" | "undo" | "redo";
  places?: Pair[];
  brush?: number;
}

/** What an edit does. */
export interface Change {
  settings?: Partial<Settings>;
  stroke?: Stroke;
}

/** `edits._Edit` */
export interface Edit extends Change {
  number: number;
  workspace: string;
}

/** `edits._Message` */
export interface Message {
  sender: string;
  edits: Edit[];
}

/** `edits.apply_edits` */
export interface Reply extends Snapshot {
  /** Why an edit was refused, or "". */
  problem: string;
}

/** `handout.handout`. Each answer is packed, deflated and in base 64. */
export interface Handout {
  state: Settings;
  stored: Partial<Record<string, string>>;
}

// The Streamlit component's data: ui/widgets/component.py

/** `pages.explore.render` */
export interface MapData extends Snapshot {
  kind: "map";
  height: string;
  token: string;
  session: string;
}

/** `widgets.chart.chart` */
export interface ChartData {
  kind: "chart";
  name: string;
  figure: Plotly.Figure;
  description: string;
  height: string;
  leastWidth: number;
  events: ("click" | "lasso")[];
}

export interface ClickerData {
  kind: "clicker";
  /** The slider's key. */
  slider: string;
}

export interface RerunData {
  kind: "rerun";
  part: "page" | "address";
}

export type Trigger = (name: "click" | "lasso" | "rerun", value: unknown) => void;

export interface Component {
  parentElement: HTMLElement;
  /** `plotly` is Plotly's version. */
  data: (MapData | ChartData | ClickerData | RerunData) & { plotly: string };
  setTriggerValue: Trigger;
}
