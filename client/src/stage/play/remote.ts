// A game that the server runs.

import type { Schemas } from "../../api/client";
import { isFinal, retryDelay, socketUrl, TRY_AGAIN } from "../../api/socket";
import { JitterBuffer } from "./jitterBuffer";
import type { Link, Listener } from "./link";

const OUT_OF_REACH = "The server is out of reach.";
const TRYING_AGAIN = "Trying again…";

export class RemoteLink implements Link {
  private socket?: WebSocket;
  private buffer = new JitterBuffer();
  private failures = 0;
  private retry?: ReturnType<typeof setTimeout>;

  constructor(
    private path: string,
    private listener: Listener,
  ) {
    this.connect();
  }

  send(command: Schemas["PlayCommand"]): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(new TextEncoder().encode(JSON.stringify(command)));
  }

  advance(now: number): number {
    return this.buffer.advance(now);
  }

  close(): void {
    clearTimeout(this.retry);
    if (this.socket) Object.assign(this.socket, { onclose: null, onmessage: null }).close();
  }

  private connect(): void {
    const socket = new WebSocket(socketUrl(this.path));
    this.socket = socket;
    socket.onopen = () => {
      this.buffer = new JitterBuffer();
      this.listener.opened();
    };
    socket.onmessage = ({ data }) => {
      this.failures = 0;
      const report: Schemas["PlayReport"] = JSON.parse(data);
      if (report.type === "frame") this.buffer.arrived(report.at, performance.now());
      this.listener.receive(report);
    };
    socket.onclose = ({ code, reason }) => {
      this.listener.interrupted(
        isFinal(code) ? reason : `${code === TRY_AGAIN ? reason : OUT_OF_REACH} ${TRYING_AGAIN}`,
      );
      if (!isFinal(code)) this.retry = setTimeout(() => this.connect(), retryDelay(this.failures++));
    };
  }
}
