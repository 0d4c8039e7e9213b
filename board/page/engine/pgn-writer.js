// Keeps the game's PGN and every position at hand, so that walking, Copy and Save outlast the engine.

import { EngineFault } from "../../../bindings/js/engine/connection.js";
import { toRecord } from "../model/record.js";
import { messageOf } from "../model/words.js";

/** @import { Game } from "../model/game.js" */
/** @import { RulesClient } from "../../../bindings/js/engine/rules-client.js" */

export class PgnWriter {
  onChange = () => {};
  /** The latest PGN of the game in hand. */
  text = "";
  /** Why `text` lacks the latest changes, if it does. */
  fault = "";
  /** @type {Game | null} */
  #game = null;
  #version = -1;
  /** Settles when `text` is as new as it can be. */
  written = Promise.resolve();
  #rules;

  /** @param {RulesClient} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  /** @param {Game} game */
  follow(game) {
    const { version } = game;
    if (game === this.#game && version === this.#version) return;
    if (game !== this.#game) this.text = "";
    [this.#game, this.#version] = [game, version];
    const isLatest = () => game === this.#game && version === game.version;
    this.written = this.written.then(() => (isLatest() ? this.#write(game) : undefined));
    // A position that cannot be described is reported when somebody asks to see it.
    this.written.then(() => survey(game, isLatest)).catch(() => {});
  }

  /** @param {Game} game */
  async #write(game) {
    try {
      await game.describe(game.root.end);
      const text = await this.#rules.writePgn(toRecord(game));
      if (game === this.#game) [this.text, this.fault] = [text, ""];
    } catch (error) {
      this.fault = messageOf(error);
      // To be tried again with the next action.
      if (error instanceof EngineFault) this.#version = -1;
    }
    this.onChange();
  }
}

/**
 * Describes one position at a time, so that a person's turn never waits behind many.
 * @param {Game} game
 * @param {() => boolean} stillWanted
 */
async function survey(game, stillWanted) {
  for (const node of [game.root, ...game.deleted.map(({ node }) => node)].flatMap((top) => top.subtree())) {
    if (!stillWanted()) return;
    if (!node.state) await game.describe(node);
  }
}
