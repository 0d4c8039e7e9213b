// The way to the engines of `neutron-board`. The static page has another file in this one's place.

/** Whether the engine can read the 5×5 tables. */
export const READS_TABLES = true;

/**
 * Starts an engine, which is sent `ugi` and `isready`.
 * @param {string} role
 * @param {(line: string) => void} onLine
 * @param {(reason: string) => void} onEnd not called after `close`
 * @returns {{send(line: string): void, close(): void}}
 */
export function connect(role, onLine, onEnd) {
  const socket = new WebSocket(`ws://${location.host}/engine/${role}`);
  socket.onmessage = ({ data }) => onLine(data);
  socket.onclose = ({ reason }) => onEnd(reason || "the neutron-board server is not running");
  return {
    send: (line) => socket.send(line),
    close() {
      socket.onclose = null;
      socket.close();
    },
  };
}
