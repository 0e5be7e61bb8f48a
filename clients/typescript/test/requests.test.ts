import assert from "node:assert/strict";
import { test } from "node:test";
import { isProblem, isShown, NoAnswer } from "retcon-client";
import { aborted, all, answerLost, badGateway, connect, rateLimited, scratch, start, through } from "./support.js";

test("an answer is typed down to its events", async () => {
  const { fight } = await start();

  const [entry] = (await fight.command(scratch(4))).entries;

  assert.ok(isShown(entry));
  assert.deepEqual(entry.events.flatMap((event) => (event.type === "damage_taken" ? [event.amount] : [])), [4]);
});

test("what the types refuse, the service refuses too, by field", async () => {
  const { fight } = await start();

  // @ts-expect-error
  const error = await fight.command({ type: "heal", target: "vex", amuont: 1 }).catch((error: unknown) => error);

  assert.ok(isProblem(error, "invalid") && !isProblem(error, "sealed"));
  assert.deepEqual(Object.keys(error.problem.errors ?? {}), ["amuont", "amount"]);
  // @ts-expect-error
  await assert.rejects(connect().request("POST", "/v1/me"), { code: "method_not_allowed" });
  // @ts-expect-error
  await assert.rejects(connect().request("GET", "/v1/encounters/{id}"), /needs a value for id/);
});

test("any route can be called, with its path, its query and a body that is no JSON", async () => {
  const [retcon, { state }, query] = [connect(), await start(), { ruleset: "opposed" } as const];

  const csv = await retcon.request("GET", "/v1/rosters/example", { query });
  const { combatants } = await retcon.request("POST", "/v1/rosters", { query, body: csv });
  const { disputes } = await retcon.request("GET", "/v1/encounters/{id}/disputes", { path: { id: state.id } });

  assert.ok(csv.includes(combatants[0].name!));
  assert.deepEqual(disputes, []);
});

test("a player asks what they may do, and disputes a ruling", async () => {
  const { gm } = await start();
  await gm.command(scratch());
  const player = connect({ token: (await gm.createToken({ role: "player", combatants: ["vex"] })).token });

  assert.deepEqual((await player.me()).combatants, ["vex"]);
  assert.equal((await player.encounter(gm.id).options("vex", { target: "brute", distance: 5 })).combatant, "vex");
  assert.equal((await player.encounter(gm.id).dispute({ origin: "2", text: "I ducked" })).status, "open");
});

test("a command whose answer is lost is sent again under one key, and takes effect once", async () => {
  const network = through(answerLost, badGateway, answerLost);
  const { fight, gm } = await start(network);

  await fight.command(scratch(4));

  assert.equal(network.sent.length, 4);
  assert.equal(new Set(network.sent.map((headers) => headers.get("Idempotency-Key"))).size, 1);
  assert.equal((await gm.state()).combatants.vex.hp?.taken, 4);
  assert.equal((await fight.command(scratch(4))).state.combatants.vex.hp?.taken, 8);
});

test("when the retries run out, the error holds the key with which to find out", async () => {
  const { fight } = await start({ ...through(answerLost, answerLost), retries: 1 });

  const error = await fight.command(scratch()).catch((error: unknown) => error);

  assert.ok(error instanceof NoAnswer);
  assert.equal((await fight.command(scratch(), { idempotencyKey: error.idempotencyKey })).state.version, 2);
});

test("Retry-After is waited for, unless it is longer than a minute", async () => {
  const { fight } = await start(through(rateLimited("1"), (send) => send(), rateLimited("3600")));
  const began = Date.now();

  await fight.state();

  assert.ok(Date.now() - began >= 1000);
  await assert.rejects(fight.state(), { code: "rate_limited" });
});

test("a refusal is not tried again", async () => {
  const network = through();
  const { fight } = await start(network);

  await assert.rejects(fight.command({ type: "set_dodge", combatant: "vex" }), { code: "not_your_turn", status: 409 });
  assert.equal(network.sent.length, 1);
});

test("an attempt that hangs is given up, and a caller who aborts is not kept waiting", async () => {
  const { fight } = await start({ ...through((_, request) => aborted(request)), retries: 0, timeout: 20 });
  await assert.rejects(fight.state(), /Nothing came in 20 ms/);

  const caller = new AbortController();
  const waiting = (await start(through(rateLimited("59")))).fight.state({ signal: caller.signal });
  setTimeout(() => caller.abort(new Error("Enough")), 20);
  await assert.rejects(waiting, /^Error: Enough/);
});

test("a deletion whose answer is lost has succeeded, and one of nothing has not", async () => {
  const { fight, gm } = await start(through(answerLost));
  const { id } = await gm.createToken({ role: "spectator" });

  await fight.revokeToken(id);

  await assert.rejects(fight.revokeToken(id), { code: "not_found" });
});

test("the log is read through all its pages", async () => {
  const shortPages: typeof fetch = (url, request) => fetch(String(url).replace(/limit=\d+/, "limit=2"), request);
  const { fight } = await start({ fetch: shortPages });
  for (const amount of [1, 2, 3]) await fight.command(scratch(amount));
  await fight.undo(4);

  assert.deepEqual((await all(fight.log())).map((entry) => entry.version), [1, 2, 3, 4, 5]);
  assert.deepEqual((await all(fight.timeline({ after: 1 }))).map((entry) => entry.version), [2, 3, 5]);
});

test("a URL or a token that cannot work is named at once", () => {
  assert.throws(() => connect({ url: "localhost:8000" }), /url must start with/);
  assert.throws(() => connect({ token: undefined }), /token must be/);
});
