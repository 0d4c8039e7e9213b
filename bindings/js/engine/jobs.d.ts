// What each job takes and gives. tests/web/package.test.js checks these types against real results, field by field.
// Times are in milliseconds, and a distance counts the turns of both sides.

export type Side = "white" | "black";

/** For the side to move: hundredths, or the most turns to a proved win, negative for a loss. */
export type Score = { cp: number; mate?: undefined } | { mate: number; cp?: undefined };

export interface Options {
  /** Megabytes; 32 at first. */
  hash?: number;
  /** From 0 to 20, which is full strength. */
  skillLevel?: number;
  seed?: number;
  /** Whether to use what is known of a game: its proof, its openings, or its solution. */
  useTables?: boolean;
}

/** What every job takes besides its request. */
export interface Steering<Progress> {
  /** Ends the job, with what it has found so far. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface SearchRequest {
  movetime?: number;
  nodes?: number;
  depth?: number;
  /** Look for the shortest win of at most so many turns. */
  mate?: number;
  /** The mover's clock, and what it gains after each move. */
  clock?: number;
  increment?: number;
  movestogo?: number;
  /** Without a limit, go on until the signal. */
  infinite?: boolean;
  searchmoves?: string[];
  multipv?: number;
}

export interface Line {
  score: Score;
  /** The score for people, such as "White wins in at most 9 turns". */
  words: string;
  /** Whether the turn is only known to be at least this good. */
  lowerbound: boolean;
  pv: string[];
}

/** A search's result. The fields of `Line` are those of its first line. */
export interface Report extends Line {
  variant: string;
  fen: string;
  bestmove: string | null;
  lines: Line[];
  /** Whether a distance is the true one, and 0 a draw. */
  exact: boolean;
  depth: number;
  nodes: number;
  time: number;
  warnings: string[];
}

export interface SolveRequest {
  movetime?: number;
  nodes?: number;
  /** Look only for this side's win. */
  winner?: Side;
  /** Find the value of each legal turn. */
  every_turn?: boolean;
}

/** With neither a winner nor `draw`, the position is undecided. If it is `exact`, the requested `winner` loses. */
export interface Answer {
  variant: string;
  fen: string;
  winner: Side | null;
  turns: number | null;
  /** For the loser, the longest defence. */
  bestmove: string | null;
  draw: boolean;
  exact: boolean;
  /** The turns that the move limit leaves, and a win that takes more. */
  turns_until_draw: number | null;
  without_limits: { winner: Side; turns: number; bestmove: string | null } | null;
  progress: { leader: Side; move: string | null; refuted: number; replies: number; cost: number } | null;
  verdict: string;
  nodes: number;
  seconds: number;
  every_turn?: { move: string; winner: Side | null; draw: boolean; turns: number | null; exact: boolean }[];
}

export type Theme =
  | "open_lane"
  | "two_lanes"
  | "trapped"
  | "forced_home"
  | "own_goal"
  | "blocked"
  | "three_in_a_row"
  | "checkmate"
  | "forced_win"
  | "only_defence";

/** What shows a theme on a board. */
export interface Drawing {
  /** The position to draw on, which may be half-way through a turn, and the whole turns that lead to it. */
  fen: string;
  moves: string[];
  turns: number;
  /** Each has the squares from the neutron's to a goal. */
  lanes: string[][];
  squares: string[];
}

/** The limits are for each search. */
export interface ReviewRequest {
  movetime?: number;
  nodes?: number;
  depth?: number;
  /** How the game ended if the rules did not end it, as PGN writes it. */
  result?: string;
  /** So many first turns were given, not chosen, and get no marks. */
  opening?: number;
}

export interface ReviewedTurn {
  move_number: number;
  side: Side;
  fen: string;
  move: string;
  score: Score;
  words: string;
  pv: string[];
  bestmove: string;
  bestscore: Score;
  bestwords: string;
  bestpv: string[];
  exact: boolean;
  mistake: "threw_win" | "threw_draw" | "allowed_loss" | "missed_win" | "lost_much" | null;
  inaccuracy: "slowed_win" | "hastened_loss" | null;
  mark: "??" | "?" | "?!" | null;
  /** The mark in words, such as "Throws away the win". */
  fault: string | null;
  advice: string | null;
  /** These three are null where nothing is proved. */
  why: string | null;
  theme: Theme | null;
  drawing: Drawing | null;
}

export interface Review {
  game: number;
  variant: string;
  result: string;
  turns: ReviewedTurn[];
  /** The index of the turn that did most to lose the game. */
  turning_point: number | null;
  players: Record<Side, { turn_count: number; best_count: number; marks: Record<"??" | "?" | "?!", number> }>;
  warnings: string[];
}

export type Difficulty = "easy" | "medium" | "hard";

export interface PuzzlesRequest {
  count?: number;
  /** Look through the board's own positions, and nowhere else. */
  from_game?: boolean;
  /** The most games that the engine plays against itself, once its stock is used up. */
  games?: number;
  seed?: number;
  minturns?: number;
  maxturns?: number;
  theme?: Theme;
  difficulty?: Difficulty;
}

export interface Puzzle {
  id: string;
  variant: string;
  fen: string;
  task: string;
  bestmove: string;
  pv: string[];
  /** Null if the solution saves a draw. */
  turns: number | null;
  /** Whether no win is shorter. */
  shortest: boolean;
  depth: number | null;
  difficulty: Difficulty;
  theme: Theme;
  why: string;
  drawing: Drawing | null;
}

export interface AssessRequest {
  /** For proofs, where the game is too large to be solved whole. */
  movetime?: number;
  /** For an estimate: the games to play, and the positions to search for a turn. */
  games?: number;
  nodes?: number;
  seed?: number;
}

export interface Share {
  wins: number;
  /** From 0 to 1, with a draw as a half. */
  score: number;
  interval: [number, number];
}

/** It has `first_turns` if the game is solved, and else `estimate`. */
export interface Assessment {
  variant: string;
  fen: string;
  solved: boolean;
  winner: Side | null;
  draw: boolean;
  turns: number | null;
  exact: boolean;
  first_turns: Record<"win" | "draw" | "lose" | "undecided", number> | null;
  /** How the engine's games against itself went. `reasons` counts the ways in which they ended. */
  estimate: {
    games: number;
    different_games: number;
    draws: number;
    turns: number;
    reasons: Record<string, number>;
    white: Share;
    black: Share;
  } | null;
  verdict: string;
}

export interface Jobs {
  assess: { request: AssessRequest; progress: { text: string }; result: Assessment };
  search: { request: SearchRequest; progress: Report; result: Report };
  solve: { request: SolveRequest; progress: Answer; result: Answer };
  review: { request: ReviewRequest; progress: { done: number; total: number }; result: Review };
  puzzles: {
    request: PuzzlesRequest;
    progress: { games: number; puzzle: Puzzle | null };
    result: { puzzles: Puzzle[] };
  };
}
