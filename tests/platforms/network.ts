import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** One person's way to the server, which can be cut. WebDriver has no offline mode. */
export class Network {
  private passes: "all" | "pages" | "nothing" = "all";
  private readonly sockets = new Set<Socket>();
  private readonly relay = createServer((near) => {
    const far = connect(this.port, "127.0.0.1");
    this.sockets.add(near);
    for (const end of [near, far]) end.on("error", () => {});
    near.on("close", () => far.destroy()).on("close", () => this.sockets.delete(near));
    near.on("data", (bytes) => {
      const isSocket = /^upgrade: websocket/im.test(bytes.toString("latin1"));
      if (this.passes === "nothing" || (this.passes === "pages" && isSocket)) near.destroy();
      else far.write(bytes);
    });
    far.pipe(near);
  });

  private constructor(private readonly port: number) {}

  static async to(server: string) {
    const network = new Network(Number(new URL(server).port));
    await once(network.relay.listen(0, "127.0.0.1"), "listening");
    return network;
  }

  get url() {
    return `http://127.0.0.1:${(this.relay.address() as AddressInfo).port}`;
  }

  /** With "pages", a page loads, but its WebSockets do not connect. */
  pass(what: Network["passes"]) {
    this.passes = what;
    if (what !== "all") for (const socket of this.sockets) socket.destroy();
  }

  close() {
    this.pass("nothing");
    this.relay.close();
  }
}
