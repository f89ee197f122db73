import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Load } from "@/api";
import { useTitle } from "./address";
import { Button } from "./Button";
import { capitalised, classes } from "./text";

interface Block {
  class?: string;
  children?: ComponentChildren;
}

interface PageProps extends Block {
  title: string;
  subtitle?: ComponentChildren;
  actions?: ComponentChildren;
  narrow?: boolean;
}

/** A page without a board; for one with a board, see BoardLayout. */
export function Page({ title, subtitle, actions, narrow, class: name, children }: PageProps) {
  useTitle(title);
  return (
    <div class={classes("page stack loose", narrow && "narrow", name)}>
      <div class="page-head">
        <div>
          <h1>{title}</h1>
          {subtitle && <p class="dim">{subtitle}</p>}
        </div>
        {actions && <div class="row no-print">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface CardProps extends Block {
  title?: ComponentChildren;
  actions?: ComponentChildren;
  /** No padding, for a table or a list that reaches the edges. */
  flush?: boolean;
}

export function Card({ title, actions, flush, class: name, children }: CardProps) {
  return (
    <section class={classes("card", flush && "flush", name)}>
      {(title || actions) && (
        <div class="card-head">
          {title && <h2>{title}</h2>}
          {actions && <div class="row tight">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

/** What stands where there is nothing yet. Its children say what to do about that. */
export function Empty({ icon: Icon, title, children }: Block & { icon?: LucideIcon; title: string }) {
  return (
    <div class="empty">
      {Icon && <Icon aria-hidden="true" />}
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Notice({ tone = "info", class: name, children }: Block & { tone?: "info" | "good" | "warn" | "bad" }) {
  return (
    <div class={classes("notice", `tone-${tone}`, name)} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Spinner({ children = "Loading…" }: Block) {
  return (
    <p class="spinner" role="status">
      {children}
    </p>
  );
}

/** `value` runs from 0 to 1, and is null when it is not known. */
export function Progress({ value, label }: { value: number | null | undefined; label: string }) {
  return typeof value === "number" ? (
    <progress key="known" aria-label={label} value={value} />
  ) : (
    <progress key="unknown" aria-label={label} />
  );
}

export function Stat({ label, value, hint }: { label: string; value: ComponentChildren; hint?: ComponentChildren }) {
  return (
    <div class="stat">
      <span class="stat-label">{label}</span>
      <strong>{value}</strong>
      {hint && <small class="dim">{hint}</small>}
    </div>
  );
}

/** A load's data once it has come, and until then a spinner or the error. */
export function Loaded<T>({ load, children }: { load: Load<T>; children: (data: T) => ComponentChildren }) {
  if (load.error) {
    return (
      <Notice tone="bad" class="row">
        <span class="grow">{capitalised(load.error.message)}</span>
        <Button size="small" onClick={load.reload}>
          Try again
        </Button>
      </Notice>
    );
  }
  return load.data === undefined ? <Spinner /> : children(load.data);
}
