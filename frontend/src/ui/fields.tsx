import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { classes } from "./text";
import { useAction } from "./toasts";

/** Values, each with what it is called. */
export type Options<T> = readonly (readonly [T, string])[];

interface FormProps {
  /** Given the values of the named inputs. It is not called again while its promise is pending. */
  onSubmit: (values: Record<string, string>) => unknown;
  class?: string;
  children: ComponentChildren;
}

export function Form({ onSubmit, class: name = "stack", children }: FormProps) {
  const [run, busy] = useAction();
  return (
    <form
      class={name}
      aria-busy={busy}
      onSubmit={(event) => {
        event.preventDefault();
        const values = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
        void run(() => onSubmit(values));
      }}
    >
      {children}
    </form>
  );
}

interface FieldProps {
  label: ComponentChildren;
  hint?: ComponentChildren;
  class?: string;
  /** One input, textarea or Select. */
  children: ComponentChildren;
}

export function Field({ label, hint, class: name, children }: FieldProps) {
  return (
    <div class={classes("field", name)}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span class="field-label">{label}</span>
        {children}
      </label>
      {hint && <small class="dim">{hint}</small>}
    </div>
  );
}

interface ChoiceProps<T> {
  value: T;
  options: Options<T>;
  onChange: (value: T) => void;
  disabled?: boolean;
}

/** Outside a Field it needs a `label`. */
export function Select<T extends string | number>(props: ChoiceProps<T> & { label?: string; name?: string }) {
  const { value, options, onChange, label, name, disabled } = props;
  return (
    <select
      aria-label={label}
      name={name}
      value={value}
      disabled={disabled}
      onChange={({ currentTarget }) => {
        const chosen = options[currentTarget.selectedIndex];
        if (chosen) onChange(chosen[0]);
      }}
    >
      {options.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A few choices side by side; also serves as tabs. */
export function Segmented<T extends string | number>(props: ChoiceProps<T> & { label: string }) {
  const { value, options, onChange, label, disabled } = props;
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={label}>
      {options.map(([each, text]) => (
        <label key={each}>
          <input
            type="radio"
            name={name}
            checked={each === value}
            disabled={disabled}
            onChange={() => onChange(each)}
          />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

interface CheckboxProps {
  label: ComponentChildren;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  /** Draw it as a switch, for what takes effect at once. */
  toggle?: boolean;
}

export function Checkbox({ label, checked, onChange, disabled, toggle }: CheckboxProps) {
  return (
    <label class={classes("checkbox", toggle && "toggle")}>
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span>{label}</span>
    </label>
  );
}
