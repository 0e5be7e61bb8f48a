export type { components, operations, paths } from "./api.js";
export { Retcon } from "./client.js";
export type { Encounter, Seen } from "./encounter.js";
export { isProblem, NoAnswer, Refused } from "./errors.js";
export type { JobOptions } from "./jobs.js";
export type { News, SubscribeOptions } from "./subscription.js";
export type { CallOptions, ClientOptions } from "./transport.js";
export * from "./types.js";
