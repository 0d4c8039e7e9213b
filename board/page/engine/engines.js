// The page's engines. Each is started when it is first needed, and has one task, so that none waits for another.

import { Connection } from "../../../bindings/js/engine/connection.js";
import { JobClient } from "../../../bindings/js/engine/job-client.js";
import { RulesClient } from "../../../bindings/js/engine/rules-client.js";

/** @import { Naming, Open } from "../../../bindings/js/engine/connection.js" */
/**
 * @typedef {object} Host where the engines run
 * @property {(role: "rules" | "search") => Open} open
 * @property {boolean} isServer whether it is `neutron-board`, which has files and an address for this computer alone
 */

/** How long an engine may owe an answer before it counts as hung, in milliseconds. */
const PATIENCE = 30_000;

export class Engines {
  /** @type {(text: string) => void} */
  onWarning = () => {};
  /** @type {Connection[]} */
  #connections = [];

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.rules = new RulesClient(this.#connect("rules"));
    // A page left for another may be kept in memory, and must not keep a search running.
    addEventListener("pagehide", () => this.#connections.forEach((connection) => connection.close()));
  }

  /** A client of an engine of its own. */
  jobClient() {
    const client = new JobClient(this.#connect("search"));
    client.onWarning = (text) => this.onWarning(text);
    return client;
  }

  /**
   * Has the static site fetch a game's data now, so that the first search need not wait. That search reports a failure.
   * @param {Naming} naming
   */
  prefetch(naming) {
    this.rules.connection.session().then(
      ({ transport }) => transport.prepare?.(naming),
      () => {},
    );
  }

  /**
   * Asks a new engine, which has read the variants file as it is now and has been told of no other variant.
   * @template T
   * @param {(rules: RulesClient) => Promise<T>} ask
   */
  askAfresh(ask) {
    const connection = new Connection(this.host.open("rules"), PATIENCE);
    return ask(new RulesClient(connection)).finally(() => connection.close());
  }

  /** @param {"rules" | "search"} role */
  #connect(role) {
    const connection = new Connection(this.host.open(role), PATIENCE);
    this.#connections.push(connection);
    return connection;
  }
}
