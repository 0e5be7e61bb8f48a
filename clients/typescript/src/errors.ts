import type { Problem, ProblemCode } from "./types.js";

/** The service answered with a problem document. With a status under 500, nothing was written. */
export class Refused<Code extends ProblemCode = ProblemCode> extends Error {
  override readonly name = "Refused";
  readonly code: Code;
  readonly status: number;

  constructor(
    readonly problem: Problem & { code: Code },
    readonly idempotencyKey?: string,
  ) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status;
  }
}

/** No answer of the service's came, so a write may have happened. Send it again with this key to find out safely. */
export class NoAnswer extends Error {
  override readonly name = "NoAnswer";

  constructor(
    message: string,
    readonly idempotencyKey?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Whether this is a refusal, and if codes are given, one of those. */
export function isProblem<Code extends ProblemCode>(error: unknown, ...codes: Code[]): error is Refused<Code> {
  return error instanceof Refused && (codes.length === 0 || codes.includes(error.code as Code));
}
