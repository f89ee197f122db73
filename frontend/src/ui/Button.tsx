import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Link } from "wouter-preact";
import { classes } from "./text";
import { useAction } from "./toasts";

export interface ButtonProps {
  kind?: "plain" | "primary" | "quiet" | "danger";
  size?: "small" | "large";
  icon?: LucideIcon;
  /** The name and tooltip of a button that shows only its icon. */
  label?: string;
  title?: string;
  /** While a promise from this is pending the button is busy, and a failure is shown to the user. */
  onClick?: () => unknown;
  /** Makes it a link: to a page or, under /api, to a download. */
  href?: string;
  type?: "button" | "submit";
  disabled?: boolean;
  pressed?: boolean;
  /** Whether quick clicks all count. Otherwise the second of a double click does nothing. */
  repeat?: boolean;
  class?: string;
  children?: ComponentChildren;
}

export function Button(props: ButtonProps) {
  const { kind = "plain", icon: Icon, label, onClick, href, disabled, children } = props;
  const [run, busy] = useAction();
  const shared = {
    class: classes("button", kind, props.size, !children && "icon-only", props.class),
    "aria-label": label,
    title: props.title ?? label,
  };
  const content = (
    <>
      {Icon && <Icon aria-hidden="true" />}
      {children}
    </>
  );
  if (href && !disabled) {
    return href.startsWith("/api/") ? (
      <a href={href} download {...shared}>
        {content}
      </a>
    ) : (
      <Link href={href} {...shared}>
        {content}
      </Link>
    );
  }

  function click(event: MouseEvent) {
    if (event.detail > 1 && !props.repeat) event.preventDefault();
    else if (onClick) void run(onClick);
  }

  return (
    <button
      type={props.type ?? "button"}
      disabled={disabled}
      aria-busy={busy}
      aria-pressed={props.pressed}
      onClick={click}
      {...shared}
    >
      {content}
    </button>
  );
}

interface FileButtonProps extends Omit<ButtonProps, "onClick" | "href"> {
  onFiles: (files: File[]) => unknown;
  multiple?: boolean;
  accept?: string;
}

export function FileButton({ onFiles, multiple, accept, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const [run, busy] = useAction();

  function picked({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = ""; // or picking the same file again is no change
    if (files.length) void run(() => onFiles(files));
  }

  return (
    <>
      <Button {...button} disabled={busy || button.disabled} onClick={() => input.current?.click()} />
      <input ref={input} type="file" hidden multiple={multiple} accept={accept} onChange={picked} />
    </>
  );
}
