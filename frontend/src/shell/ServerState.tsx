import { useEffect } from "preact/hooks";
import { api, online, reconnections, useLoad } from "@/api";
import { Spinner } from "@/ui";

const POLL_MS = 1000;

/** Says so while the server is away, or is still compiling its engine. */
export function ServerState() {
  const { data, reload } = useLoad(() => api.get("/api/status"), [reconnections.value]);
  useEffect(() => {
    if (!data?.warming) return;
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [data]);

  if (online.value && !data?.warming) return null;
  return (
    <div class={`server-state no-print ${online.value ? "warming" : "offline"}`}>
      <Spinner>{online.value ? data?.warming : "Kibitz is not answering. Trying again…"}</Spinner>
    </div>
  );
}
