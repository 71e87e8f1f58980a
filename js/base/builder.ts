type Setter<Value, Self> =
  NonNullable<Value> extends readonly (infer Item)[]
    ? (...items: Item[] | [Value | null]) => Self
    : (value: Value | null) => Self;

/** A method for each option. The last call wins, null clears, and it can build again. */
export type Builder<Options, Built> = {
  [Field in keyof Options]-?: Setter<Options[Field], Builder<Options, Built>>;
} & { build(): Built };

/** `lists` are the fields that also take their items as several arguments. */
export function builderOf<Options, Built>(
  Class: new (options: Options) => Built,
  initial: object,
  fields: readonly (keyof Options & string)[],
  lists: readonly (keyof Options & string)[] = [],
): Builder<Options, Built> {
  const options: Record<string, unknown> = { ...initial };
  const builder: Record<string, unknown> = { build: () => new Class(options as Options) };
  for (const field of [...fields, ...lists]) {
    builder[field] = (...values: unknown[]) => {
      const isList = lists.includes(field) && (values.length !== 1 || values[0] != null);
      options[field] = isList ? values.flat() : (values[0] ?? null);
      return builder;
    };
  }
  return builder as Builder<Options, Built>;
}
