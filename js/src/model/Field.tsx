/** The boxes that show a row's values and change them. */
import { useMemo, useState } from "preact/hooks";
import { parseAmount } from "../shared/amount";
import { type Column, type Feature, spell, toEdit } from "./table";
import type { Edit } from "./traits";
import type { Tour } from "./useTour";

interface FieldProps {
  tour: Tour;
  feature: Feature;
  column: Column;
}

/** A feature's box, or a group's list of boxes. */
export function Fields({ tour, feature }: Omit<FieldProps, "column">) {
  const { columns } = feature;
  const field = (column: Column) => {
    const Field = column.kind === "category" ? Choice : Entry;
    return <Field tour={tour} feature={feature} column={column} />;
  };
  if (columns.length === 1) return field(columns[0]!);
  return (
    <details class="sw-group" name="sw-group">
      <summary class="sw-field" data-edited={columns.some(tour.isEdited)}>
        {columns.length} columns
      </summary>
      <div>{columns.map((column) => [<span key={column.name}>{column.name}</span>, field(column)])}</div>
    </details>
  );
}

function marks({ tour, column }: FieldProps) {
  const title = spell(tour.valueOf(column));
  return {
    class: "sw-field",
    title,
    "aria-label": `Value of ${column.name}`,
    "data-edited": tour.isEdited(column),
  };
}

function Choice(props: FieldProps) {
  const { tour, feature, column } = props;
  const value = tour.valueOf(column);
  const labels = tour.choices[column.name] ?? column.labels;
  const isListed = value === null || labels.includes(value as string);
  const choices = useMemo(() => [...labels, ...(isListed ? [] : [value]), null], [labels, isListed || value]);
  const options = useMemo(
    () =>
      choices.map((choice, i) => (
        <option key={i} value={i}>
          {spell(choice)}
        </option>
      )),
    [choices],
  );
  return (
    <select
      {...marks(props)}
      value={choices.indexOf(value)}
      onChange={(event) => tour.set(feature.name, column, choices[event.currentTarget.selectedIndex]!)}
    >
      {options}
    </select>
  );
}

/** What a text means in a column, or undefined if it means nothing. */
function read(column: Column, text: string): Edit | undefined {
  if (/^(|missing|nan?)$/i.test(text.trim())) return null;
  if (column.kind === "date") return new Date(text).toJSON()?.slice(0, 10) === text ? text : undefined;
  const value = Number(parseAmount(text) ?? Number.NaN);
  return Number.isFinite(value) ? value : undefined;
}

function Entry(props: FieldProps) {
  const { tour, feature, column } = props;
  // What is being typed stays as typed, but only in the row where it was.
  const [draft, setDraft] = useState<{ row: number; text: string }>();
  const typed = draft?.row === tour.row ? draft.text : undefined;
  const value = tour.valueOf(column);

  function enter(text: string, finished: boolean) {
    const own = toEdit(column, column.values[tour.row]!);
    const meant = text === spell(own) ? own : read(column, text);
    // A box is often empty for a moment, so that means missing only once the typing ends.
    if (meant !== undefined && (finished || meant !== null)) tour.set(feature.name, column, meant);
    setDraft(finished && meant !== undefined ? undefined : { row: tour.row, text });
  }
  return (
    <input
      {...marks(props)}
      value={typed ?? (value === null ? "" : spell(value))}
      placeholder="missing"
      aria-invalid={typed !== undefined && read(column, typed) === undefined}
      onInput={(event) => enter(event.currentTarget.value, false)}
      onChange={(event) => enter(event.currentTarget.value, true)}
      onBlur={() => setDraft(undefined)}
    />
  );
}
