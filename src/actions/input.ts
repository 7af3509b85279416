// An action's input, field by field. The command line's options and arguments are made from these.

export interface Field<Value = unknown> {
  /** As the help shows a positional argument: `FILE` is needed, `[FILE]` is not, and `WORD…` takes the rest. */
  argument?: string;
  /** An option's line in the help. */
  help?: string;
  /** The option's name, where that is not the field's in kebab case. */
  option?: string;
  /** The name of the option's value. An option without one is a flag. */
  value?: string;
  repeats?: true;
  choices?: readonly string[];
  /** The value is a whole number from this one. */
  minimum?: number;
  /** Never set: it carries the value's type. */
  type?: [Value];
}

export type Fields = Record<string, Field>;

type ValueOf<Declared> = Declared extends Field<infer Value> ? Value : never;
export type InputOf<Declared extends Fields> = { [Key in keyof Declared]?: ValueOf<Declared[Key]> } & {
  [Key in keyof Declared as undefined extends ValueOf<Declared[Key]> ? never : Key]: ValueOf<Declared[Key]>;
};

/** The constructors of fields. */
export const field = {
  argument: (name: string): Field<string> => ({ argument: name }),
  choiceArgument: <Value extends string>(name: string, choices: readonly Value[]): Field<Value> => ({
    argument: name,
    choices,
  }),
  optionalArgument: (name: string): Field<string | undefined> => ({ argument: `[${name}]` }),
  /** All remaining arguments, each by itself. */
  words: (name: string): Field<string[]> => ({ argument: `${name}…`, repeats: true }),
  flag: (help: string): Field<boolean | undefined> => ({ help }),
  text: (value: string, help: string, option?: string): Field<string | undefined> => ({ value, help, option }),
  list: (value: string, help: string): Field<string[] | undefined> => ({ value, help, repeats: true }),
  count: (help: string, minimum = 0): Field<number | undefined> => ({ value: 'N', help, minimum }),
  choice: <Value extends string>(value: string, help: string, choices: readonly Value[]): Field<Value | undefined> => ({
    value,
    help,
    choices,
  }),
  /** An input that the command line does not offer. */
  hidden: <Value>(): Field<Value | undefined> => ({}),
};

/** Spread this into the input of an action that is about a session. The surface reads it, for `context.session()`. */
export const SESSION = {
  session: field.text('ID', 'The session, by its id or the start of it'),
  transcript: field.text('FILE', 'The session, by its transcript'),
};

/** The option's name on the command line. */
export function optionName(key: string, { option }: Field = {}): string {
  return option ?? key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** `a, b or c`, for a line of help. */
export function alternatives(words: string[]): string {
  return words.join(', ').replace(/, (?=[^,]*$)/, ' or ');
}
