import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A proxy on loopback that holds each chunk back for 50 to 150 ms, both ways and in order. */
export async function slowNetwork(url: string) {
  const relay = (from, to) => {
    let queue = Promise.resolve();
    from.setNoDelay().on("error", () => to.destroy());
    from.on("close", () => to.destroy());
    from.on("data", (chunk) => {
      const due = new Promise((wake) => setTimeout(wake, 50 + Math.random() * 100));
      queue = Promise.all([queue, due]).then(() => void to.write(chunk));
    });
  };
  const proxy = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    relay(near, far);
    relay(far, near);
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${proxy.address().port}`;
}
