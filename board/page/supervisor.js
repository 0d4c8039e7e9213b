// Restarts an engine that has crashed, and gives up in good order when that does not help.

import { EngineFault, messageOf } from "./engine.js";
import { notify } from "./notice.js";

/** @import { Engine } from "./engine.js" */

/** Engines that crash this often within the window are left alone until the user asks. */
const MAX_CRASHES = 3;
const CRASH_WINDOW = 60_000;

export class Supervisor {
  onChange = () => {};
  /** An engine has failed and is not being restarted. */
  halted = false;
  /** @type {number[]} */
  #crashes = [];

  /**
   * @param {Engine} engine
   * @param {() => void} abandon drops the work that the engine had in hand
   */
  watch(engine, abandon) {
    engine.onCrash = async (fault) => {
      const now = performance.now();
      this.#crashes = [...this.#crashes.filter((time) => now - time < CRASH_WINDOW), now];
      abandon();
      try {
        if (this.#crashes.length > MAX_CRASHES) throw new EngineFault(`${fault.message}, again and again`);
        await engine.process();
        notify("error", `${fault.message}. It has been restarted, and your game is intact.`);
        this.onChange();
      } catch (error) {
        this.halt(error);
      }
    };
  }

  /** @param {unknown} error */
  halt(error) {
    const run = () => {
      this.halted = false;
      this.#crashes = [];
      this.onChange();
    };
    this.halted = true;
    notify("fault", `${messageOf(error)}. Your game is kept.`, { label: "Try again", run });
    this.onChange();
  }

  /**
   * @param {unknown} error an engine's fault, or the input's
   * @param {string} context the start of the message for the latter
   */
  report(error, context) {
    if (error instanceof EngineFault) this.halt(error);
    else notify("error", context + messageOf(error));
  }
}
