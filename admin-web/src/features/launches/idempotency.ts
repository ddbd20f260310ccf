/** Trying again after a lost answer must not launch twice. `randomUUID` is missing on plain http. */
export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
