import { capitalised, Field, type Options, Select, useQuery } from "@/ui";

const SPEEDS: Options<string> = [
  ["", "Any"],
  ...["bullet", "blitz", "rapid", "classical", "correspondence"].map((speed) => [speed, capitalised(speed)] as const),
];

/** Speed and dates, kept in the address. */
export function GameFilters() {
  const [query, setQuery] = useQuery();
  const date = (name: "since" | "until", label: string) => (
    <Field label={label}>
      <input
        type="date"
        value={query[name] ?? ""}
        // While a year is being typed, the input passes through years such as 0002.
        onChange={({ currentTarget: { value } }) => value.startsWith("0") || setQuery({ [name]: value })}
      />
    </Field>
  );
  return (
    <div class="openings-filters">
      <Field label="Speed">
        <Select value={query.speed ?? ""} options={SPEEDS} onChange={(speed) => setQuery({ speed })} />
      </Field>
      {date("since", "From")}
      {date("until", "To")}
    </div>
  );
}
