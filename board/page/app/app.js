// The state of the page and what a person can do to the game in hand. Actions run one at a time, in order.

import { Jobs } from "../engine/jobs.js";
import { PgnWriter } from "../engine/pgn-writer.js";
import { SearchSlot, analysisOf } from "../engine/search-slot.js";
import { Supervisor } from "../engine/supervisor.js";
import { Clock, timeControlOf } from "../model/clock.js";
import { Editor } from "../model/editor.js";
import { Entry } from "../model/entry.js";
import { DEFAULTS, FULL_STRENGTH } from "../model/settings.js";
import { opponent } from "../model/sides.js";
import { PACE } from "./pace.js";

/** @import { Variant } from "../../../bindings/js/engine/rules-client.js" */
/** @import { Engines } from "../engine/engines.js" */
/** @import { Task } from "../engine/search-slot.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Settings } from "../model/settings.js" */
/** @import { Side } from "../model/sides.js" */
/** @import { Node, Notes } from "../model/tree.js" */
/** @import { Tab } from "../storage/formats.js" */
/** @import { SavedGames } from "../storage/saved-games.js" */
/** @import { Store } from "../storage/store.js" */
/** @import { Exercise } from "../study/exercise.js" */
/** @typedef {{engines: Engines, store: Store, savedGames: SavedGames, about: {name: string, variants: Variant[]}}} Services */

const HINT_TIME = 700;
/** What an engine leaves on its clock for its turn to reach the page, in milliseconds. */
const CLOCK_MARGIN = 500;

export class App {
  onChange = () => {};
  /** The suggested turn; true while it is being sought. @type {string | boolean} */
  hint = false;
  /** @type {Exercise | null} */
  exercise = null;
  /** The position being set up, which covers the game. @type {Editor | null} */
  editor = null;
  /** The FEN or the text that the game in hand was loaded from. */
  source = "";
  /** A whole turn that stays on the board until it is played or refused. @type {Entry | null} */
  #held = null;
  /** The position for which the engine has a turn that is not shown yet. @type {Node | null} */
  #answered = null;
  #shownAt = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #drafts;

  /**
   * @param {Services} services
   * @param {Game} game
   * @param {Tab} tab
   */
  constructor({ engines, store, savedGames, about }, game, { settings, spent, drafts = {} }) {
    this.engines = engines;
    this.rules = engines.rules;
    this.store = store;
    this.savedGames = savedGames;
    this.about = about;
    this.game = game;
    this.settings = { ...DEFAULTS, players: settings.mode ?? DEFAULTS.mode, ...settings };
    this.entry = new Entry(game.state, false);
    this.clock = new Clock(game, spent);
    this.pgn = new PgnWriter(this.rules);
    this.#drafts = drafts;
    engines.prefetch(game.naming);

    this.supervisor = new Supervisor(engines);
    this.supervisor.watch(this.rules.connection, () => {});
    // Engines at different levels must not learn from each other's searches.
    this.players = { white: this.#makeSlot(), black: this.#makeSlot() };
    this.analyst = this.#makeSlot();
    this.jobs = new Jobs((abandon) => {
      const client = engines.jobClient();
      this.supervisor.watch(client.connection, abandon);
      return client;
    });
    this.supervisor.onChange = this.jobs.onChange = () => this.refresh();
    this.pgn.onChange = this.jobs.onProgress = () => this.onChange();
    this.jobs.onError = (error, context) => this.supervisor.report(error, context);
  }

  /** The engine's variants, with the game's own if a record or a link has brought it. */
  get variants() {
    const [own, listed] = [this.game.variant, this.about.variants];
    return listed.some(({ name }) => name === own.name) ? listed : [...listed, own];
  }

  /** @param {Side} side */
  isPerson(side) {
    return this.settings.mode === side || this.settings.mode === "both";
  }

  /** @param {Side} side */
  levelOf(side) {
    return side === "black" && this.settings.mode === "neither" ? this.settings.blackLevel : this.settings.level;
  }

  /** @param {number} level */
  engineName(level) {
    return `${this.about.name}, level ${level}`;
  }

  /** The engine only ever adds to the end of a line. */
  get engineToMove() {
    const { state, current, outcome } = this.game;
    const waits = this.settings.paused || this.exercise || this.editor;
    return !outcome && !current.children.length && !waits && !this.isPerson(state.side);
  }

  /** Whether the engine's opinion would give away an answer, or be about a position that is not on show. */
  get concealing() {
    return Boolean(this.editor || this.exercise?.conceals);
  }

  /** Brings the clock, the entry, the searches, the storage and the picture into line with the game. */
  refresh() {
    const { game, entry, settings } = this;
    const { halted } = this.supervisor;
    // Against a person, the engine is paused for one turn only.
    if (this.isPerson(game.state.side)) settings.paused = false;
    this.#followClock();
    const open = !game.outcome && !this.engineToMove && !this.editor;
    const moved = entry.state !== game.state;
    if (moved) this.#shownAt = performance.now();
    if (moved || halted || this.concealing || !open) this.hint = false;
    if (moved || entry.open !== open || (entry.turn && entry !== this.#held)) this.entry = new Entry(game.state, open);

    for (const [side, slot] of Object.entries(this.players)) {
      slot.assign(game, side === game.state.side && !halted ? this.#playersTask() : null);
    }
    const analyses = settings.analysis && !halted && !game.state.result && !this.concealing;
    this.analyst.assign(game, analyses ? analysisOf(game.current) : null);
    this.pgn.follow(game);
    this.save();
    this.exercise?.follow?.();
    this.onChange();
  }

  save() {
    const { game, settings, editor } = this;
    if (editor && editor.fen !== game.state.fen) this.#drafts[this.#draftKey] = editor.fen;
    else if (editor) delete this.#drafts[this.#draftKey];
    const tab = { settings, spent: this.clock.spent, drafts: this.#drafts, editing: Boolean(editor) };
    this.store.saveSession({ ...this.savedGames.keep(game, settings.mode), ...tab });
  }

  /**
   * Resolves to whether the action succeeded.
   * @param {() => unknown} action
   * @param {string} context the start of its error message
   */
  act(action, context = "") {
    const done = this.#queue.then(async () => {
      try {
        this.clock.enforce();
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
    const { entry, exercise } = this;
    const { turn } = entry;
    const node = this.game.current;
    this.onChange();
    if (!turn || entry === this.#held) return;
    this.#held = entry;
    if (!exercise || (await exercise.accepts(turn))) await this.play(node, turn, {});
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
    const isDue = () => this.game.current === node && !node.outcome && stillWanted();
    return this.act(() => isDue() && this.game.play([turn], notes));
  }

  /**
   * Plays typed turns. One step alone may begin a turn, or finish the one begun.
   * @param {string} text
   */
  type(text) {
    return this.act(async () => {
      const { game, entry, exercise } = this;
      if (game.outcome || !entry.open) throw new Error(game.outcome ? "the game is over" : "it is the engine’s turn");
      // A whole turn takes the place of the step that has been made.
      const made = text.includes(",") ? [] : entry.steps;
      const { turns, step } = await this.rules.readTurns(game.lineTo(game.current), [...made, text].join(","));
      if (turns.length && step) throw new Error(`the text ends half-way through a turn, with ${step}`);
      if (turns.length > 1 && exercise) throw new Error("type one turn at a time here");
      if (turns.length && exercise) void this.choose(turns[0]);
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

  /** Takes back a first step, a resignation or a loss on time, or else the turns since a person was last to move. */
  undo() {
    if (this.retract()) return;
    return this.act(async () => {
      const { game, settings } = this;
      if (game.current.notes.ending) return game.annotate(game.current, { ending: undefined });
      const byEngine = !this.isPerson(opponent(game.state.side)) && !this.exercise;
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

  /** The side that would resign, if one can: the person's, or of two people's the one to move. */
  get resigner() {
    const { state, current, outcome } = this.game;
    if (outcome || !current.parent || current.children.length || this.exercise) return null;
    return [state.side, opponent(state.side)].find((side) => this.isPerson(side)) ?? null;
  }

  resign() {
    return this.act(() => {
      const { game, resigner } = this;
      if (resigner) game.annotate(game.current, { ending: { result: opponent(resigner), reason: "resignation" } });
    });
  }

  askHint() {
    if (!this.entry.open || this.concealing) return;
    this.retract();
    this.hint = this.analyst.report?.pv[0] ?? true;
    this.refresh();
  }

  /** @param {Partial<Settings>} changes */
  configure(changes) {
    const { game } = this;
    Object.assign(this.settings, changes);
    if (changes.clock !== undefined && !game.root.children.length) {
      game.timeControl = timeControlOf(changes.clock);
      game.version++;
    }
    this.refresh();
  }

  /**
   * Begins an exercise, or with null ends it. The engine does not play on from where an exercise leaves the board.
   * @param {Exercise | null} exercise
   */
  setExercise(exercise) {
    const hadOne = this.exercise;
    this.exercise = exercise;
    this.jobs.drop("answer");
    if (hadOne && this.engineToMove) this.settings.paused = true;
    this.refresh();
  }

  /** Opens the editor, on the position that was being set up in this variant if there is one. */
  openEditor() {
    this.setExercise(null);
    this.editor = new Editor(this, this.#drafts[this.#draftKey] ?? this.game.state.fen);
    this.refresh();
  }

  /** Closes the editor, which keeps its position for the next time. */
  closeEditor() {
    this.editor = null;
    this.refresh();
  }

  /** Closes the editor for good. Call `refresh` afterwards. */
  discardDraft() {
    this.editor = null;
    delete this.#drafts[this.#draftKey];
  }

  /**
   * Changes to another game. Call it within an action.
   * @param {Game} game
   * @param {Partial<Settings>} changes
   */
  replace(game, changes) {
    this.jobs.dropAll();
    this.engines.prefetch(game.naming);
    [this.game, this.clock, this.exercise, this.editor, this.source] = [game, new Clock(game), null, null, ""];
    Object.assign(this.settings, changes);
  }

  get #draftKey() {
    return JSON.stringify(this.game.naming);
  }

  /** A person's clock runs while they look back. The engine's runs only while it thinks. */
  #followClock() {
    const { current, root } = this.game;
    const thinks = this.engineToMove && current === root.end && this.#answered !== current;
    const isSetAside = this.editor || this.exercise || this.supervisor.halted;
    this.clock.follow((mover) => !isSetAside && (this.isPerson(mover) || thinks));
  }

  #makeSlot() {
    const slot = new SearchSlot(this.engines.jobClient());
    this.supervisor.watch(slot.client.connection, () => slot.rest());
    slot.onTurn = (task, turn) => this.#receive(task, turn);
    slot.onError = (error) => this.supervisor.halt(error);
    return slot;
  }

  /** @returns {Task | null} */
  #playersTask() {
    const { current: node, state, timeControl, root } = this.game;
    if (this.hint === true) return { kind: "hint", node, level: FULL_STRENGTH, limits: { movetime: HINT_TIME } };
    if (!this.engineToMove) return null;
    const clock = Math.max(Math.round(this.clock.left(state.side)) - CLOCK_MARGIN, 1);
    const isTimed = timeControl && node === root.end;
    const limits = isTimed ? { clock, increment: timeControl.increment } : { movetime: this.settings.milliseconds };
    return { kind: "play", node, level: this.levelOf(state.side), limits };
  }

  /**
   * @param {Task} task
   * @param {string} turn
   */
  #receive({ kind, node, level }, turn) {
    if (kind === "hint") {
      this.hint = turn;
    } else {
      this.clock.enforce();
      this.#answered = node;
      const play = async () => {
        await this.play(node, turn, { engine: this.engineName(level) }, () => this.engineToMove);
        if (this.#answered === node) this.#answered = null;
      };
      setTimeout(play, this.#shownAt + PACE - performance.now());
    }
    this.refresh();
  }
}
