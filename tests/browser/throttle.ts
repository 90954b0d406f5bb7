import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

const SLICE_BYTES = 1400;

/** One direction of a link, which all connections share. */
class Lane {
  bitsPerSecond = Number.POSITIVE_INFINITY;
  bytes = 0;
  private freeAt = 0;

  async carry(from: Socket, to: Socket) {
    for await (const chunk of from) {
      for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
        const slice = chunk.subarray(start, start + SLICE_BYTES);
        // Timers run late, so a little of the time that has passed may still be used.
        this.freeAt = Math.max(this.freeAt, performance.now() - 20) + (slice.length * 8000) / this.bitsPerSecond;
        const wait = this.freeAt - performance.now();
        if (wait > 0) await new Promise((resume) => setTimeout(resume, wait));
        if (to.destroyed) return;
        this.bytes += slice.length;
        to.write(slice);
      }
    }
    to.end();
  }
}

/** A proxy in front of the server at `url`, as fast as its lanes are set to be. */
export async function throttle(url: string) {
  const [down, up] = [new Lane(), new Lane()];
  const sockets = new Set<Socket>();
  const proxy = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    const cut = () => [near, far].map((socket) => socket.destroy());
    for (const socket of [near, far]) sockets.add(socket.setNoDelay().on("error", cut));
    Promise.all([up.carry(near, far), down.carry(far, near)]).catch(cut);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    down,
    up,
    dispose() {
      for (const socket of sockets) socket.destroy();
      proxy.close();
    },
  };
}
