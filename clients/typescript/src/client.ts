import { Encounter } from "./encounter.js";
import { type JobOptions, runJob } from "./jobs.js";
import { filled, type Input, type Method, type Output, type PathFor } from "./routes.js";
import { type Call, type CallOptions, type ClientOptions, Transport } from "./transport.js";
import type { NewEncounter, Schemas } from "./types.js";

/** The service, through one credential. */
export class Retcon {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  /** It makes no request. */
  encounter(id: string): Encounter {
    return new Encounter(this.#transport, id);
  }

  createEncounter(body: NewEncounter, options?: CallOptions): Promise<Schemas["Written"]> {
    return this.request("POST", "/v1/encounters", { ...options, body });
  }

  /** Verify an export, and make an encounter of it. */
  import(log: string | Blob, options?: JobOptions): Promise<Schemas["Copied"]> {
    return runJob(this.#transport, "/v1/imports", { ...options, body: log });
  }

  /** This credential's role, encounter and combatants. */
  me(options?: CallOptions): Promise<Schemas["Me"]> {
    return this.request("GET", "/v1/me", options);
  }

  /** Any route of the OpenAPI document, typed, with the same retries. It does not wait for a job. */
  async request<M extends Method, P extends PathFor<M>>(
    method: M,
    path: P,
    ...[input]: {} extends Input<M, P> ? [input?: Input<M, P>] : [input: Input<M, P>]
  ): Promise<Output<M, P>> {
    const call = (input ?? {}) as Call & { path?: Record<string, string> };
    return (await this.#transport.send(method, filled(path, call.path), call)).body as Output<M, P>;
  }
}
