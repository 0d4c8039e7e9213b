// The long jobs. Each kind has an engine of its own, so that none stops another, or the analysis.

/** @import { Line } from "../../../bindings/js/engine/connection.js" */
/** @import { JobClient } from "../../../bindings/js/engine/job-client.js" */
/** @import { Jobs as Known } from "../../../bindings/js/engine/jobs.js" */
/** @typedef {"review" | "proof" | "puzzle" | "answer"} Kind an answer is what an exercise needs to go on */
/** @typedef {{progress: any, abort: AbortController, client: JobClient}} Job */

export class Jobs {
  /** A job has begun or ended. */
  onChange = () => {};
  onProgress = () => {};
  /** @type {(error: unknown, context: string) => void} */
  onError = () => {};
  /** @type {Map<Kind, Job>} */
  #running = new Map();
  /** @type {Map<Kind, JobClient>} */
  #clients = new Map();
  #makeClient;

  /** @param {(abandon: () => void) => JobClient} makeClient `abandon` is to be called if its engine crashes */
  constructor(makeClient) {
    this.#makeClient = makeClient;
  }

  /**
   * Takes the place of the job of its kind. Resolves to the result, or to null if the job has failed, which is
   * reported, or has been stopped without one or dropped.
   * @template {keyof Known} Name
   * @param {Kind} kind
   * @param {Name} name
   * @param {Line} line
   * @param {Known[Name]["request"]} request
   */
  async run(kind, name, line, request) {
    this.stop(kind);
    // The engine that has found a proof still has it.
    const client = this.#clientFor(name === "solve" && !this.running("proof") ? "proof" : kind);
    /** @type {Job} */
    const job = { progress: null, abort: new AbortController(), client };
    const { signal } = job.abort;
    const isWanted = () => this.running(kind) === job;
    const onProgress = (/** @type {unknown} */ progress) => {
      job.progress = progress;
      this.onProgress();
    };
    this.#running.set(kind, job);
    this.onChange();
    try {
      const result = await client.run(name, line, { ...request, signal, onProgress });
      if (isWanted()) return result;
    } catch (error) {
      if (!signal.aborted) this.onError(error, `No ${kind}: `);
    } finally {
      if (isWanted()) this.#running.delete(kind);
      if (name !== "solve" && !this.running(kind)) client.close();
      this.onChange();
    }
    return null;
  }

  /** @param {Kind} kind */
  running(kind) {
    return this.#running.get(kind) ?? null;
  }

  /** Asks for whatever result the engine has by now. @param {Kind} kind */
  stop(kind) {
    this.running(kind)?.abort.abort();
  }

  /** Stops a job, and has its result ignored. @param {Kind} kind */
  drop(kind) {
    this.stop(kind);
    this.#running.delete(kind);
  }

  /** Drops every job, and ends their engines. */
  dropAll() {
    for (const kind of this.#running.keys()) this.drop(kind);
    for (const client of this.#clients.values()) client.close();
  }

  /** @param {Kind} kind */
  #clientFor(kind) {
    const abandon = () => this.#running.forEach((job, other) => job.client === client && this.drop(other));
    /** @type {JobClient} */
    const client = this.#clients.get(kind) ?? this.#makeClient(abandon);
    this.#clients.set(kind, client);
    return client;
  }
}
