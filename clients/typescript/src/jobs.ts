/** Undo, redo, retcon, audit, fork and import run as jobs. This waits for one, and gives its result. */

import { Refused } from "./errors.js";
import { backoff, sleep } from "./time.js";
import { type Call, type CallOptions, newKey, type Transport } from "./transport.js";
import type { Job } from "./types.js";

export interface JobOptions extends CallOptions {
  /** Called with the job as it goes. The service is then asked to answer at once, so that there is news to give. */
  onProgress?: (job: Job) => void;
}

const LONGEST_POLL_MS = 1000;

export async function runJob<Result>(transport: Transport, path: string, call: Call & JobOptions): Promise<Result> {
  const { signal, onProgress, idempotencyKey = newKey() } = call;
  const headers: Call["headers"] = onProgress ? { Prefer: "respond-async" } : {};
  for (let interruptions = 0; ; interruptions++) {
    let job = (await transport.send("POST", path, { ...call, idempotencyKey, headers })).body as Job;
    onProgress?.(job);
    for (let polls = 0; job.status === "queued" || job.status === "running"; polls++) {
      await sleep(Math.min(backoff(polls), LONGEST_POLL_MS), signal);
      job = (await transport.send("GET", `/v1/jobs/${job.id}`, { signal })).body as Job;
      onProgress?.(job);
    }
    if (!job.error) return job.result as Result;
    // A job whose worker died wrote nothing, and under the same key it is run again.
    if (job.error.code !== "job_interrupted" || interruptions >= transport.retries) {
      throw new Refused(job.error, idempotencyKey);
    }
  }
}
