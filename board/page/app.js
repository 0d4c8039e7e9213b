// The state of the page and what a person can do to the game in hand. Actions run one at a time, in order.

import { Engine } from "./engine.js";
import { Entry } from "./entry.js";
import { Jobs } from "./jobs.js";
import { keep } from "./keeper.js";
import { notify } from "./notice.js";
import { PACE } from "./pace.js";
import { Referee } from "./referee.js";
import { Scribe } from "./scribe.js";
import { FULL_STRENGTH, Searcher } from "./searcher.js";
import { DEFAULTS } from "./settings.js";
import { opponent } from "./sides.js";
import { Supervisor } from "./supervisor.js";
import { Thinker } from "./thinker.js";
import { Transcript } from "./transcript.js";

/** @import { Editor } from "./editor.js" */
/** @import { Game } from "./game.js" */
/** @import { Guide } from "./guide.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Side } from "./sides.js" */
/** @import { Errand } from "./thinker.js" */
/** @import { Node, Notes } from "./tree.js" */
/** @import { Variant } from "./variants.js" */

const HINT_TIME = 700;

export class App {
  onChange = () => {};
  /** The suggested turn; true while it is being sought. @type {string | boolean} */
  hint = false;
  /** The exercise under way. @type {Guide | null} */
  guide = null;
  /** The position being set up, which covers the game. @type {Editor | null} */
  editor = null;
  supervisor = new Supervisor();
  /** A whole turn that stays on the board until it is played or refused. @type {Entry | null} */
  #held = null;
  #shownAt = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Engine} rules
   * @param {{name: string, variants: Variant[]}} about
   * @param {Game} game
   * @param {Partial<Settings>} settings
   */
  constructor(rules, about, game, settings) {
    this.about = about;
    this.game = game;
    this.settings = { ...DEFAULTS, players: settings.mode ?? DEFAULTS.mode, ...settings };
    this.entry = new Entry(game.state, false);
    this.referee = new Referee(rules);
    this.scribe = new Scribe(this.referee);
    this.transcript = new Transcript(this.scribe);

    // Analysis has a process apart from play, so that it is at full strength whoever is to move.
    const [search, study] = [new Engine("search"), new Engine("search")];
    const searchers = [new Searcher(search), new Searcher(study)];
    for (const searcher of searchers) searcher.onComplaint = (cause) => notify("error", `The engine reports: ${cause}`);
    this.player = new Thinker(searchers[0]);
    this.analyst = new Thinker(searchers[1]);
    this.jobs = new Jobs(searchers[1]);

    this.supervisor.watch(rules, () => {});
    this.supervisor.watch(search, () => this.player.rest());
    this.supervisor.watch(study, () => (this.analyst.rest(), this.jobs.drop()));
    this.supervisor.onChange = this.jobs.onChange = () => this.refresh();
    this.transcript.onChange = this.jobs.onProgress = () => this.onChange();
    this.player.onTurn = (errand, turn) => this.#receive(errand, turn);
    this.player.onError = this.analyst.onError = (error) => this.supervisor.halt(error);
    this.jobs.onError = (error, context) => this.supervisor.report(error, context);
  }

  /** The engine's variants, with the game's own if a record or a link has brought it. */
  get variants() {
    const own = this.game.variant;
    const listed = this.about.variants.map((variant) => (variant.name === own.name ? own : variant));
    return listed.includes(own) ? listed : [...listed, own];
  }

  /** @param {Side} side */
  isPerson(side) {
    return this.settings.mode === side || this.settings.mode === "both";
  }

  /** @param {number} level */
  engineName(level) {
    return `${this.about.name}, level ${level}`;
  }

  /** The engine only ever adds to the end of a line. */
  get engineToMove() {
    const { state, current } = this.game;
    const waits = this.settings.paused || this.guide || this.editor;
    return !state.result && !current.children.length && !waits && !this.isPerson(state.side);
  }

  /** Whether the engine's opinion would give away an answer, or be about a position that is not on show. */
  get concealing() {
    return Boolean(this.editor || this.guide?.conceals);
  }

  /** Brings the entry, the searches, the storage and the picture into line with the game. */
  refresh() {
    const { game, entry, settings } = this;
    const { halted } = this.supervisor;
    // Against a person, the engine is paused only for the turn that has been deleted.
    if (this.isPerson(game.state.side)) settings.paused = false;
    const open = !game.state.result && !this.engineToMove && !this.editor;
    const moved = entry.state !== game.state;
    if (moved) this.#shownAt = performance.now();
    if (moved || halted || this.concealing) this.hint = false;
    if (moved || entry.open !== open || (entry.turn && entry !== this.#held)) this.entry = new Entry(game.state, open);

    const idle = halted || game.state.result;
    const analyses = settings.analysis && !idle && !this.concealing && !this.jobs.current;
    const node = game.current;
    this.player.assign(game, idle ? null : this.#playerErrand());
    this.analyst.assign(game, analyses ? { kind: "analyse", node, level: FULL_STRENGTH, milliseconds: null } : null);
    this.transcript.follow(game);
    keep(game, settings);
    this.guide?.follow?.();
    this.onChange();
  }

  /**
   * Resolves to whether the action succeeded.
   * @param {() => unknown} action
   * @param {string} context the start of its error message
   */
  act(action, context = "") {
    const done = this.#queue.then(async () => {
      try {
        await action();
        return true;
      } catch (error) {
        this.supervisor.report(error, context);
        return false;
      } finally {
        this.refresh();
      }
    });
    this.#queue = done.catch(reportError);
    return done;
  }

  /** Call after changing the entry: shows the change at once, and plays the turn if it is whole. */
  async entered() {
    const { entry, guide } = this;
    const { turn } = entry;
    const node = this.game.current;
    this.onChange();
    if (!turn || entry === this.#held) return;
    this.#held = entry;
    if (!guide || (await guide.accepts(turn))) await this.play(node, turn, {});
    if (this.#held === entry) this.#held = null;
    if (this.entry === entry) this.refresh();
  }

  /**
   * Plays a turn, unless the board has left the position for which it was chosen.
   * @param {Node} node
   * @param {string} turn
   * @param {Notes} notes
   * @param {() => boolean} [stillWanted]
   */
  play(node, turn, notes, stillWanted = () => true) {
    return this.act(() => this.game.current === node && stillWanted() && this.game.play([turn], notes));
  }

  /**
   * Plays typed turns. One step alone may begin a turn, or finish the one begun.
   * @param {string} text
   */
  type(text) {
    return this.act(async () => {
      const { game, entry } = this;
      if (!entry.open) throw new Error(game.state.result ? "the game is over" : "it is the engine’s turn");
      // A whole turn takes the place of the step that has been made.
      const made = text.includes(",") ? [] : entry.steps;
      const { turns, step } = await this.scribe.readTurns(game.lineTo(game.current), [...made, text].join(","));
      if (turns.length && step) throw new Error(`the text ends half-way through a turn, with ${step}`);
      if (turns.length > 1 && this.guide) throw new Error("type one turn at a time here");
      if (turns.length && this.guide) void this.choose(turns[0]);
      else if (turns.length) await game.play(turns);
      else if (step && !entry.begun) entry.add(step);
    });
  }

  /**
   * Enters a whole turn as a person's.
   * @param {string} turn
   */
  async choose(turn) {
    if (!this.entry.open || this.entry.turn) return;
    this.entry.complete(turn);
    await this.entered();
  }

  /** @param {(game: Game) => Node | null | undefined} choose */
  go(choose) {
    return this.act(() => this.game.show(choose(this.game) ?? this.game.current));
  }

  back() {
    return this.retract() || this.go((game) => game.current.parent);
  }

  /** Takes back a first step, or else the turns since a person was last to move. */
  undo() {
    if (this.retract()) return;
    return this.act(async () => {
      const { game, settings } = this;
      const byEngine = !this.isPerson(opponent(game.state.side));
      if (settings.mode === "neither") settings.paused = true;
      await game.takeBack(byEngine && settings.mode !== "neither" ? 2 : 1);
    });
  }

  /** Returns whether there was a step to take back. */
  retract() {
    if (!this.entry.begun || this.entry.turn) return false;
    this.entry.retract();
    this.onChange();
    return true;
  }

  askHint() {
    if (!this.entry.open || this.concealing) return;
    this.retract();
    this.hint = this.analyst.analysis.lines[0]?.turns[0] ?? true;
    this.refresh();
  }

  /** @param {Partial<Settings>} changes */
  configure(changes) {
    Object.assign(this.settings, changes);
    this.refresh();
  }

  /**
   * Begins an exercise, or with null ends it. The engine does not play on from where an exercise leaves the board.
   * @param {Guide | null} guide
   */
  lead(guide) {
    this.guide = guide;
    if (this.jobs.running("walk") || this.jobs.running("judgement")) this.jobs.drop();
    this.configure(guide ? { mode: "both" } : {});
  }

  /**
   * Changes to another game. Call it within an action.
   * @param {Game} game
   * @param {Partial<Settings>} changes
   */
  replace(game, changes) {
    this.jobs.drop();
    [this.game, this.guide, this.editor] = [game, null, null];
    Object.assign(this.settings, changes);
  }

  /** @returns {Errand | null} */
  #playerErrand() {
    const node = this.game.current;
    const { level, milliseconds } = this.settings;
    if (this.engineToMove) return { kind: "play", node, level, milliseconds };
    return this.hint === true ? { kind: "hint", node, level: FULL_STRENGTH, milliseconds: HINT_TIME } : null;
  }

  /**
   * @param {Errand} errand
   * @param {string} turn
   */
  #receive({ kind, node, level }, turn) {
    if (kind === "hint") {
      this.hint = turn;
      this.refresh();
    } else {
      const play = () => this.play(node, turn, { engine: this.engineName(level) }, () => this.engineToMove);
      setTimeout(play, this.#shownAt + PACE - performance.now());
    }
  }
}
