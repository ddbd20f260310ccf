/** Telling the platform what was shown. What it misses is told again after the next push. */
import { call, Refusal } from "../shared/platform";
import { inTurn, read, write, type Report } from "../shared/store";

const MAX_UNSENT = 30;

async function isSettled({ url, body }: Report) {
  try {
    await call(url, body, 5);
    return true;
  } catch (error) {
    return error instanceof Refusal && error.status < 500 && error.status !== 429;
  }
}

export async function report(news: Report) {
  const isReachable = await isSettled(news);
  await inTurn("reports", async () => {
    const earlier = (await read("unsent")) ?? [];
    if (!isReachable) return write("unsent", [...earlier, news].slice(-MAX_UNSENT));
    if (!earlier.length) return;
    const settled = await Promise.all(earlier.map(isSettled));
    const left = earlier.filter((_, index) => !settled[index]);
    return write("unsent", left);
  });
}
