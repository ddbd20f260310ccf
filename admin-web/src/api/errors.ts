import type { components } from "./schema";

type Problem = components["schemas"]["Problem"];

export class ApiError extends Error {
  constructor(
    /** 0 when no answer came. */
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.message);
  }

  get passing() {
    return this.status === 0 || this.status >= 500;
  }
}

/** The data of a call made with the generated client. Any other outcome is thrown as an `ApiError`. */
export async function answer<Data>(call: Promise<{ data?: Data; error?: unknown; response: Response }>) {
  const { data, error, response } = await call.catch((cause: unknown) => {
    if (!(cause instanceof TypeError)) throw cause;
    const message = "The server cannot be reached. Check your connection, then try again.";
    throw new ApiError(0, { code: "unreachable", message, fields: [] });
  });
  if (response.ok) return data as Data;
  // A proxy's error page does not have the API's shape.
  const problem = (error as { error?: Problem } | undefined)?.error;
  const message = `The server answered ${response.status}. Try again shortly.`;
  throw new ApiError(response.status, problem ?? { code: "unexpected", message, fields: [] });
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
