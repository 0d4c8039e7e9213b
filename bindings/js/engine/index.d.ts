import type { Board } from "./neutron.js";

export { Board, variants } from "./neutron.js";

/** For the side to move: centipawns, or the most turns to a proved win, negative for a loss. */
export type Score = { cp: number; mate?: undefined } | { mate: number; cp?: undefined };

export interface Options {
  /** Megabytes; 32 at first. */
  hash?: number;
  /** From 0 to 20, which is full strength. */
  skillLevel?: number;
  seed?: number;
  /** Whether to use the built-in 7×7 proof and the solution of Neutreeko. */
  useTables?: boolean;
}

/** Times are in milliseconds. */
export interface Job<Progress> {
  movetime?: number;
  nodes?: number;
  /** Ends the job as `stop` does. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Search extends Job<Report> {
  depth?: number;
  /** Look for the shortest win of at most so many turns. */
  mate?: number;
  multipv?: number;
  p1time?: number;
  p2time?: number;
  p1inc?: number;
  p2inc?: number;
  movestogo?: number;
}

export interface Line {
  score: Score;
  pv: string[];
  /** Whether the turn is only known to be at least this good. */
  lowerBound: boolean;
}

/** `score` and `pv` are those of the first line. */
export interface Report {
  bestmove: string | null;
  score: Score;
  pv: string[];
  lines: Line[];
  exact: boolean;
  depth: number;
  nodes: number;
  time: number;
}

/** With neither a winner nor `draw`, the position is undecided. */
export interface Answer {
  winner: "white" | "black" | null;
  turns: number | null;
  bestmove: string | null;
  draw: boolean;
  exact: boolean;
  nodes: number;
  verdict: string;
}

export interface Judgement {
  move_number: number;
  side: "white" | "black";
  fen: string;
  move: string;
  score: Score;
  pv: string[];
  bestmove: string;
  bestscore: Score;
  bestpv: string[];
  exact: boolean;
  mistake: "threw_win" | "threw_draw" | "allowed_loss" | "missed_win" | "lost_much" | null;
  inaccuracy: "slowed_win" | "hastened_loss" | null;
  mark: "??" | "?" | "?!" | null;
  /** The mark in words, such as "Throws away the win". */
  fault: string | null;
  advice: string | null;
}

export interface Review {
  turns: Judgement[];
  /** The index of the turn that did most to lose the game. */
  turning_point: number | null;
  players: Record<
    "white" | "black",
    Record<"turn_count" | "best_count" | "blunders" | "mistakes" | "inaccuracies", number>
  >;
}

/** An engine in a worker of its own. Its calls are served in turn. */
export class Engine {
  constructor(options?: Options);
  configure(options: Options): Promise<void>;
  /** Without a limit it takes half a second, or goes on until its `signal` if it has one. */
  search(board: Board, search?: Search): Promise<Report>;
  /** Without a limit or a signal, a drawn position may never be answered. */
  solve(board: Board, job?: Job<Answer>): Promise<Answer>;
  /** The limits are for each search. It is rejected if it is stopped. */
  review(board: Board, job?: Job<{ done: number; total: number }> & { depth?: number }): Promise<Review>;
  close(): void;
}
