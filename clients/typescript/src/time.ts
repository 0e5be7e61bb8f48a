/** Waiting, and giving up. */

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;

/** The jitter keeps a table of clients from all coming back at once. */
export function backoff(failures: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
}

/** What `Retry-After` asks for, in milliseconds. It holds seconds, or from a proxy perhaps a date. */
export function retryAfter(headers: Headers): number {
  const asked = headers.get("Retry-After") ?? "";
  return (/^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now()) || 0;
}

export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, milliseconds);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** The life of one connection. It is cut when the caller aborts, or when something is waited for too long. */
export class Connection {
  readonly #controller = new AbortController();
  readonly #abort = () => this.#controller.abort(this.caller?.reason);
  readonly signal = this.#controller.signal;

  constructor(private readonly caller?: AbortSignal) {
    caller?.throwIfAborted();
    caller?.addEventListener("abort", this.#abort);
  }

  async within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.#controller.abort(new Error(`Nothing came in ${milliseconds} ms.`)), milliseconds);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.caller?.removeEventListener("abort", this.#abort);
    this.#controller.abort();
  }
}
