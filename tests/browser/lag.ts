/**
 * Runs in the page, when `PROSE_LAG` is set: holds back each request, each answer and each message from a socket by up to
 * `most` milliseconds. A test that then fails has a race in it, or has found one in the pages.
 */
export function lag(most: number) {
  const pause = () => new Promise((resume) => setTimeout(resume, most * Math.random() ** 3));
  const send = fetch;
  window.fetch = (...request) =>
    pause()
      .then(() => send(...request))
      .finally(pause);

  window.WebSocket = class extends WebSocket {
    constructor(...address) {
      super(...address);
      const passed = new WeakSet();
      let queue = Promise.resolve();
      const hold = (event) => {
        if (passed.has(event)) return;
        event.stopImmediatePropagation();
        const copy = new event.constructor(event.type, event);
        passed.add(copy);
        queue = Promise.all([queue, pause()]).then(() => void this.dispatchEvent(copy));
      };
      for (const type of ["message", "close"]) this.addEventListener(type, hold);
    }
  };
}
