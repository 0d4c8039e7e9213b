import type { Jobs, Options, Steering } from "./jobs.js";
import type { Board } from "./neutron.js";

export type * from "./jobs.js";
export { Board, variants } from "./neutron.js";

export type Request<Name extends keyof Jobs> = Jobs[Name]["request"] & Steering<Jobs[Name]["progress"]>;
export type Result<Name extends keyof Jobs> = Promise<Jobs[Name]["result"]>;

/** Both clocks as the protocol names them, in place of `clock` and `increment`. */
export type Clocks = Partial<Record<"p1time" | "p2time" | "p1inc" | "p2inc", number>>;

/** An engine in a worker of its own. Its calls are served in turn. */
export class Engine {
  constructor(options?: Options);
  configure(options: Options): Promise<void>;
  /** Without a limit it takes half a second, or goes on until its `signal` if it has one. */
  search(board: Board, request?: Request<"search"> & Clocks): Result<"search">;
  /** Without a limit or a signal, a drawn position of a large game is never answered. */
  solve(board: Board, request?: Request<"solve">): Result<"solve">;
  /** It is rejected if it is stopped. */
  review(board: Board, request?: Request<"review">): Result<"review">;
  /** Puzzles in the board's variant. */
  puzzles(board: Board, request?: Request<"puzzles">): Result<"puzzles">;
  /** Says who wins the board's variant from its position, or else estimates how fair it is. */
  assess(board: Board, request?: Request<"assess">): Result<"assess">;
  close(): void;
}
