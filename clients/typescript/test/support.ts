/** These tests run against a real service, on an installed copy of the client: tests/clients/test_typescript.py. */

import { webcrypto } from "node:crypto";
import { type ClientOptions, type Command, type NewEncounter, Retcon } from "retcon-client";

// Debian 12 has Node 18, which has everything else that the client needs.
if (!("crypto" in globalThis)) Object.assign(globalThis, { crypto: webcrypto });

export const BANK_JOB: NewEncounter = {
  name: "Bank job",
  ruleset: "heroic",
  metadata: { scene: 4 },
  combatants: [
    { id: "vex", name: "Véx 🗡", hp: 900, wp: 10, fatigue: 16, wound_threshold: 900, reaction: "take" },
    { id: "brute", hp: 900, wp: 12, fatigue: 20, wound_threshold: 900, reaction: "take" },
  ],
};

export const scratch = (amount = 1): Command => ({ type: "apply_damage", target: "vex", amount });

export function connect(options: Partial<ClientOptions> = {}): Retcon {
  return new Retcon({ url: `${process.env.SERVICE_URL}/`, token: process.env.SERVICE_KEY!, ...options });
}

/** A new encounter, directly as `gm`, and as `fight` through a client with these options. */
export async function start(options: Partial<ClientOptions> = {}) {
  const { state } = await connect().createEncounter(BANK_JOB);
  return { gm: connect().encounter(state.id), fight: connect(options).encounter(state.id), state };
}

type Fault = (send: () => Promise<Response>, request: RequestInit) => Promise<Response>;

/** A `fetch` whose first requests each meet one of these faults on their way to the real service. */
export function through(...faults: Fault[]) {
  const sent: Headers[] = [];
  const faulty: typeof fetch = (url, request = {}) => {
    const fault = faults[sent.push(new Headers(request.headers)) - 1];
    return fault ? fault(() => fetch(url, request), request) : fetch(url, request);
  };
  return { fetch: faulty, sent };
}

export const answerLost: Fault = async (send) => {
  await (await send()).text();
  throw new TypeError("fetch failed");
};

export const badGateway: Fault = async () => new Response("<h1>Bad Gateway</h1>", { status: 502 });

export function rateLimited(retryAfter: string): Fault {
  const problem = { type: "about:blank", title: "Too Many Requests", status: 429, code: "rate_limited", detail: "Wait." };
  const headers = { "Content-Type": "application/problem+json", "Retry-After": retryAfter };
  return async () => new Response(JSON.stringify(problem), { status: 429, headers });
}

export function aborted(request: RequestInit): Promise<never> {
  return new Promise((_, reject) => request.signal?.addEventListener("abort", () => reject(request.signal?.reason)));
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}
