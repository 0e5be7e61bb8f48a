/** Following an encounter. When the connection is lost it is made again, and no entry is missed or repeated. */

import { NoAnswer } from "./errors.js";
import { type Block, blocks } from "./sse.js";
import { backoff, Connection, retryAfter, sleep } from "./time.js";
import { failureOf, isPassing, read, type Transport } from "./transport.js";
import type { Dispute, Entry, State } from "./types.js";

export type News =
  | { type: "entry"; entry: Entry }
  | { type: "state"; state: State }
  | { type: "dispute"; dispute: Dispute }
  /** The store has lost entries that were sent. Forget what you hold, and start again from this state. */
  | { type: "reset"; state: State }
  /** Entries that were missed follow. Disputes are no part of the log, so list them again if you show them. */
  | { type: "connected" }
  | { type: "disconnected"; cause: unknown };

export interface SubscribeOptions {
  /** Start after this version: 0 for the whole log. By default, from now on. */
  after?: number;
  /** Send the state after each batch. */
  state?: boolean;
  /** Ends the loop, with no error. */
  signal?: AbortSignal;
  /** The silence, in milliseconds, after which a connection counts as lost. By default 45,000: three heartbeats. */
  silence?: number;
}

export async function* subscribe(transport: Transport, path: string, options: SubscribeOptions): AsyncGenerator<News> {
  const { after, state, signal, silence = 45_000 } = options;
  let lastId: string | undefined;
  for (let failures = 0; !signal?.aborted; failures++) {
    const headers: Record<string, string> = lastId ? { "Last-Event-ID": lastId } : {};
    const attempt = transport.prepare("GET", path, { query: { after, state }, headers });
    const connection = new Connection(signal);
    let cause: unknown = new NoAnswer("The service ended the stream.");
    let [passing, wait] = [true, 0];
    try {
      const response = await connection.within(transport.timeout, attempt(connection.signal));
      if (response.ok && response.body && response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
        const reader = response.body.getReader();
        let connected = false;
        for await (const block of blocks(() => connection.within(silence, reader.read()))) {
          const news = newsIn(block);
          lastId = block.id ?? lastId;
          // The first block gives the place in the log, so from here on nothing can be missed.
          if (!connected) yield { type: "connected" };
          [connected, failures] = [true, 0];
          if (news) yield news;
          if (signal?.aborted) return;
        }
      } else {
        cause = failureOf(response.status, response.headers, await connection.within(silence, read(response)));
        [passing, wait] = [isPassing(response.status), retryAfter(response.headers)];
      }
    } catch (error) {
      cause = error;
    } finally {
      connection.close();
    }
    if (signal?.aborted) return;
    if (!passing) throw cause;
    yield { type: "disconnected", cause };
    await sleep(Math.max(wait, 0) + backoff(failures), signal).catch(() => undefined);
  }
}

function newsIn({ event = "message", data }: Block): News | undefined {
  if (data === undefined) return undefined;
  if (event === "message") return { type: "entry", entry: JSON.parse(data) };
  if (event === "state" || event === "reset") return { type: event, state: JSON.parse(data) };
  return event === "dispute" ? { type: event, dispute: JSON.parse(data) } : undefined;
}
