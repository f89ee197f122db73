import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { connectionLost } from "./connection";

const RETRY_MS = 500;

interface Handlers<Incoming, Outgoing> {
  onMessage: (message: Incoming) => void;
  /** Called for every connection, so also after the server has restarted. */
  onOpen?: (send: (message: Outgoing) => boolean) => void;
}

/**
 * A WebSocket of JSON messages that reconnects by itself. A null `path` keeps it closed, and so does a server that
 * closes it with a code of 4000 or more. `send` says whether the message left.
 */
export function useSocket<Incoming, Outgoing = never>(path: string | null, handlers: Handlers<Incoming, Outgoing>) {
  const [open, setOpen] = useState(false);
  const current = useRef<WebSocket | null>(null);
  const latest = useRef(handlers);
  latest.current = handlers;

  const send = useCallback((message: Outgoing) => {
    if (current.current?.readyState !== WebSocket.OPEN) return false;
    current.current.send(JSON.stringify(message));
    return true;
  }, []);

  useEffect(() => {
    if (path === null) return;
    let timer: number | undefined;

    function connect() {
      const socket = new WebSocket(`ws://${location.host}${path}`);
      current.current = socket;
      socket.onopen = () => {
        if (current.current !== socket) return socket.close();
        setOpen(true);
        latest.current.onOpen?.(send);
      };
      socket.onmessage = ({ data }) => current.current === socket && latest.current.onMessage(JSON.parse(data));
      socket.onclose = ({ code }) => {
        if (current.current !== socket) return;
        setOpen(false);
        if (code >= 4000) return;
        if (code !== 1000) void connectionLost();
        timer = setTimeout(connect, RETRY_MS);
      };
    }

    connect();
    return () => {
      clearTimeout(timer);
      // One that is still connecting closes itself on opening: browsers log an error otherwise.
      if (current.current?.readyState === WebSocket.OPEN) current.current.close();
      current.current = null;
      setOpen(false);
    };
  }, [path]);

  return { send, open };
}
