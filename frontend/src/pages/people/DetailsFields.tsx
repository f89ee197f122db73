import type { Schema } from "@/api";
import { Field, Select } from "@/ui";
import { ANONYMOUS, type Person, POOLS, type Pool, poolOf } from "./people";

/** A person's name and rating, as they are typed. */
export interface Details {
  name: string;
  rating: string;
  pool: Pool;
}

export function detailsOf(person?: Person | null): Details {
  const name = person?.name ?? "";
  return { name: name === ANONYMOUS ? "" : name, rating: String(person?.rating ?? ""), pool: poolOf(person) };
}

/** A rating that was only shown is not sent back, so that one from their games goes on following them. */
export function changesIn(details: Details, person?: Person | null): Schema<"PersonDetails"> {
  const before = detailsOf(person);
  const isKept = details.rating === before.rating && details.pool === before.pool;
  const name = details.name.trim() || (person?.name ?? ANONYMOUS);
  return isKept ? { name } : { name, rating: Number(details.rating), pool: details.pool };
}

interface Props {
  value: Details;
  onChange: (details: Details) => void;
  nameLabel: string;
  nameHint?: string;
  ratingHint?: string;
  /** Names to offer while typing. */
  known?: string[];
}

export function DetailsFields({ value, onChange, nameLabel, nameHint, ratingHint, known = [] }: Props) {
  return (
    <div class="person-details">
      <Field label={nameLabel} hint={nameHint}>
        <input
          value={value.name}
          maxLength={200}
          list="known-names"
          onInput={({ currentTarget }) => onChange({ ...value, name: currentTarget.value })}
        />
      </Field>
      <datalist id="known-names">
        {known.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Field label="Rating" hint={ratingHint}>
        <input
          type="number"
          min={100}
          max={3500}
          value={value.rating}
          onInput={({ currentTarget }) => onChange({ ...value, rating: currentTarget.value })}
        />
      </Field>
      <Field label="Rated on">
        <Select value={value.pool} options={POOLS} onChange={(pool) => onChange({ ...value, pool })} />
      </Field>
    </div>
  );
}
