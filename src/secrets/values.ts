// Whether the text in a secret's place is a secret, or only stands for one.

const REFERENCE =
  /^(?:\\?\$(?:[{(]|[A-Z_][A-Z\d_]*(?![\w$!@#])|[A-Za-z_]+(?:$|[-:.[/])|\d$)|[#%]\{|\{(?:\{|[A-Za-z_.]*(?:[^\w]|$)|\d\})|<[\w -]+>?$|<[\w -]+>|%\w+%$|%[sv(]|\[[A-Za-z]+\b|op:\/\/|(?:env|ENV)[:.[])/;
const BLANKED =
  /^[*•x._#?-]+$|^your[_ -]|[_-]here$|^(?:redacted|placeholder)|^[\w-]{0,14}(?:\.\.\.|…|\*{3,}|[_-]x{3,})$/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|required|optional|empty|unset|set|missing|hidden|write|read|inherit|include|omit|same-origin|await|new|this|self|function|async|lambda|typeof|n\/a|todo)$/i;
const LOCATION = /^(?:(?:~|\.\.?)\/|\/[a-z.][a-z_.-]*(?:\/|$)|\/Users\/|[A-Za-z]:\\|https?:\/\/)/;
const TYPE =
  /^&?(?:str|string|text|any|unknown|never|void|object|number|bool|boolean|varchar|[uif]\d+|(?:u?int|float|bytes?|char)\d*)$/i;
const TYPE_NAME = /^[A-Z][A-Za-z\d]*(?:Array|String|Str|Bytes|Buffer|Type|Key|Token|Credentials?)$/;

export function isPlaceholder(value: string): boolean {
  return !value || REFERENCE.test(value) || BLANKED.test(value) || KEYWORD.test(value) || LOCATION.test(value);
}

export function isLiteral(value: string): boolean {
  return !isPlaceholder(value);
}

/** A type, a call, a member or an index: what unquoted source code has where a configuration has the value. */
export function isCode(value: string): boolean {
  return (
    TYPE.test(value) ||
    TYPE_NAME.test(value) ||
    /^[!&*@(]{0,2}[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_#][\w$]{0,40})*(?:!?\(|\[|<|\{)/.test(value) ||
    /^[!&*@]{0,2}[A-Za-z_][A-Za-z_$]*\d?(?:(?:[?!]?\.|::|->)[A-Za-z_#][A-Za-z_$]*\d{0,3})+[!?]?$/.test(value) ||
    /^(?:[([{|>=/]|[&*][A-Za-z_]+$)/.test(value.length < 20 ? value : value.replace(/^\//, ''))
  );
}

/** Unlike a word or a name: letters with a digit, or with a symbol that names do not hold. */
export function looksChosen(value: string): boolean {
  return /^\d{4,}$/.test(value) || (/[A-Za-z]/.test(value) && /\d|[!@#$%^&*+~]./.test(value));
}

/** Made by a machine: long, with digits among its letters or with a case that changes too often for words. */
export function looksGenerated(value: string, shortest = 8): boolean {
  if (value.length < shortest || /\s/.test(value)) return false;
  if (/\d/.test(value)) return /[A-Za-z]/.test(value) || value.length >= 16;
  if (/^[a-z]{20,}$/.test(value)) return true;
  return value.length >= 16 && (value.match(/[a-z][A-Z]|[A-Z]{2}/g)?.length ?? 0) * 4 >= value.length;
}
