const MOST_RETRIES = 3;
/** Beyond this, the person had better be told. */
const LONGEST_WAIT_SECONDS = 10;

/**
 * Like `fetch`, but a read that a busy server puts off is made again when the server says. A write never is: by then
 * the person may have moved on, so they get the refusal and choose.
 */
export async function patientFetch(request: Request): Promise<Response> {
  for (let retries = 0; ; retries++) {
    const response = await fetch(request);
    const seconds = Number(response.headers.get("Retry-After") ?? Number.NaN);
    const isPutOff = [429, 503].includes(response.status) && seconds <= LONGEST_WAIT_SECONDS;
    if (!isPutOff || !["GET", "HEAD"].includes(request.method) || retries === MOST_RETRIES) return response;
    // Spread out, so that a whole class does not come back in one instant.
    await new Promise((done) => setTimeout(done, seconds * 1000 * (1 + Math.random() / 2)));
  }
}
