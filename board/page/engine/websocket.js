// The way to the engines of `neutron-board`: a WebSocket for each, and a message for each line.

/** @import { Host } from "./engines.js" */

/** @type {Host["open"]} */
export const openSocket = (role) => (onLine, onEnd) => {
  const socket = new WebSocket(`ws://${location.host}/engine/${role}`);
  socket.onmessage = ({ data }) => onLine(data);
  socket.onclose = ({ reason }) => onEnd(reason || "the neutron-board server is not running");
  return {
    canStop: true,
    send: (line) => socket.send(line),
    close() {
      socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
};
