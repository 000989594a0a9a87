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
  layout: object;
  detail: Focus & { k: number };
  download: Focus & { k: number };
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
  find: Found;
  /** The scene again, once its layout is ready. */
  layout: Scene;
  download: { csv: Uint8Array<ArrayBuffer> };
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
  /** How the markers are coloured, and each row's place in that. The map fills in `styles` and `style` if these are absent. */
  palette: Style[];
  colour: Int32Array;
  view: "axes" | "pca" | "layout" | "neighborhood";
  /** Whether the positions are principal components, until the answer to `layout` comes. */
  awaitsLayout?: boolean;
  equalAxes: boolean;
  /** Whether the table of neighbours needs more room than a few numbers do. */
  wide?: boolean;
  looks?: Looks;
  /** Set in a handout, which has details for the drawn rows alone. */
  holdsOnlyDrawn?: boolean;
  /** The columns in the menus of `looks`. A handout has none. */
  offered?: { colour: string[]; same: string[] } | null;
  /** The rows that have a marker. */
  drawn: Int32Array;
  /** The numbers that people see, or null where they equal the positions. */
  rowNumbers?: Int32Array | null;
  /** Whether each marker is captioned with its row's number. */
  numbered?: boolean;
  /** Plotly's layout of each axis. One of categories also has the length of its `longest` name. */
  axes: [{ longest?: number }, { longest?: number }];
  /** The length on each axis that counts as one unit of distance. */
  units: Pair;
  bounds?: Box;
  oneColumn?: boolean;
  plotsTarget?: boolean;
  hasRegions?: boolean;
  /** Whether each page of links brings its rows' colours at every k. */
  coloursFollowK?: boolean;
  /** The one row whose neighbours come from outside its fold. */
  fold?: { row: number; name: string } | null;
  /** The ends of the least-squares line. */
  linearFit?: [Pair, Pair] | null;
  /** The values of k up to which grids are asked for, ascending. */
  gridKs?: number[];
  shape?: Shape | null;
  canQuery?: boolean;
  /** The first query, or null to start on `startRow`. */
  start?: Pair | null;
  startRow?: number;
  /** The ends of the palette, if it is a scale. */
  scale?: [title: string, low: string, high: string] | null;
  target: string | null;
  title?: string;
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
  /** Set for mistakes, which are drawn last. */
  onTop?: true;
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

/** `model.Looks` */
export interface Looks {
  colour: string | null;
  mistakes: boolean;
  same: string | null;
}

/** `protocol.find`. If it is `certain`, the first match is the row that was asked for. */
export interface Found {
  matches: { row: number; name: string; excerpt: string }[];
  certain: boolean;
  remark: string;
}

/** `table.NeighborTable.listing` */
export interface Listing {
  /** Null for the query. */
  row: number | null;
  name: string;
  columns: string[];
  /** The headings over the columns, in order, each with how many it has. */
  groups: [title: string, size: number][];
  downward: boolean;
  /** The places among `columns` of those that hold long text. */
  prose: number[];
  /** Its cells under `columns`. */
  own: string[];
  /** In base 64, a byte a pixel: its own picture, and then each neighbour's. */
  pictures?: string;
  side?: number;

  // For each neighbour, nearest first.
  rows: number[];
  names: string[];
  cells: string[][];
  /** A digit for each cell, from 0 if it does not differ. */
  shades: string[];
  distances: number[];
}

/** `neighbor_detail.row_detail` and `query_detail` */
export interface Detail extends Listing {
  position: Pair;
  /** The k for which the columns are in order, or null if the order suits any. */
  orderedFor: number | null;

  // For each neighbour.
  fullVotes: string[];
  /** In a neighbourhood, in radians. */
  angles?: number[];

  // For each k.
  voters: number[];
  fullVoters: number[];
  sharedVotes: string[];
  verdicts: string[];
  details: string[];
  /** Each column's share of the distance, or -1 where the distance does not use it. */
  differences?: number[][];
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
  /** Where rows are coloured by right and wrong: for each row and k, a place in `Scene.palette`. */
  outcomes?: Uint8Array;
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
  settings?: Partial<Settings & Looks>;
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

/** `widgets.neighbor_table` */
export interface NeighborsData {
  kind: "neighbors";
  height?: undefined;
  listing: Listing;
  votes: string[] | null;
}

/** `choose_k.threshold` */
export interface ThresholdData {
  kind: "threshold";
  height?: undefined;
  help: string;
  /** The threshold in use, which is that of one step. */
  now: number;
  steps: {
    threshold: number;
    value: string;
    sentence: string;
    /** By the name of each chart, the new values of one of its traces and of its layout. */
    charts: Record<string, { trace: number; data: object; layout: object }>;
  }[];
}

/** `widgets.background` */
export interface AwaitedData {
  kind: "awaited";
  height?: undefined;
  token: string;
  doing: string;
  /** The number of steps after which the page has more to show. */
  steps: number;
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

export type Trigger = (name: "click" | "lasso" | "pick" | "rerun", value: unknown) => void;

export interface Component {
  parentElement: HTMLElement;
  /** `plotly` is Plotly's version. */
  data: (MapData | ChartData | NeighborsData | ThresholdData | AwaitedData | ClickerData | RerunData) & { plotly: string };
  setTriggerValue: Trigger;
}
