// Restarts an engine that has crashed, and gives up in good order when that does not help.

import { EngineFault } from "../../../bindings/js/engine/connection.js";
import { messageOf } from "../model/words.js";
import { clearFault, notify, showFault } from "../panels/notice.js";

/** @import { Connection } from "../../../bindings/js/engine/connection.js" */
/** @import { Engines } from "./engines.js" */

/** Engines that crash this often within the window are left alone until the user asks. */
const MAX_CRASHES = 3;
const CRASH_WINDOW = 60_000;
/** How often a server that is down is tried again, in milliseconds. */
const RETRY = 2000;

export class Supervisor {
  onChange = () => {};
  /** An engine has failed and is not being restarted. */
  halted = false;
  /** @type {number[]} */
  #crashes = [];
  #retry = 0;
  #engines;

  /** @param {Engines} engines */
  constructor(engines) {
    this.#engines = engines;
  }

  /**
   * @param {Connection} connection
   * @param {() => void} abandon drops the work that the engine had in hand
   */
  watch(connection, abandon) {
    connection.onCrash = async (fault) => {
      const now = performance.now();
      abandon();
      try {
        await this.#probe();
        this.#crashes = [...this.#crashes.filter((time) => now - time < CRASH_WINDOW), now];
        if (this.#crashes.length > MAX_CRASHES) throw new Error(`${fault.message}, again and again`);
        notify("error", `${fault.message}. It has been restarted, and your game is intact.`);
        this.onChange();
      } catch (error) {
        this.halt(error);
      }
    };
  }

  /** @param {unknown} error */
  halt(error) {
    this.halted = true;
    showFault(`${messageOf(error)}. Your game is intact.`, { label: "Try again", run: () => this.#resume() });
    clearTimeout(this.#retry);
    if (error instanceof EngineFault && this.#engines.host.isServer) this.#awaitServer();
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

  /** Resolves if an engine can be started. */
  #probe() {
    return this.#engines.askAfresh((rules) => rules.connection.session());
  }

  #awaitServer() {
    const timer = (this.#retry = setTimeout(async () => {
      const isBack = await this.#probe().catch(() => false);
      if (this.#retry !== timer) return;
      if (isBack) this.#resume();
      else this.#awaitServer();
    }, RETRY));
  }

  #resume() {
    clearTimeout(this.#retry);
    [this.halted, this.#crashes, this.#retry] = [false, [], 0];
    clearFault();
    this.onChange();
  }
}
