import type { Word } from '../base/shell';
import { baseName } from '../text/paths';

/** A program that only runs another. */
interface Wrapper {
  /** Its own first words, each followed by a space. */
  opening: RegExp;
  /** Its flags that take a value. */
  valued?: RegExp;
  /** How many operands of its own precede the command, such as a container's name. */
  operands?: number;
  /** The command is one string, for a shell. */
  takesScript?: boolean;
  /** The command runs in a container or on another machine. */
  isElsewhere?: boolean;
  /** Running it again has effects of its own, or depends on its input. */
  isOneOff?: boolean;
}

const CONTAINER_FLAGS =
  /^(?:-[euwvplmh]|--(?:env|env-file|user|workdir|volume|publish|name|network|entrypoint|platform|mount|index|gpus|memory|label|add-host|cpus))$/;
const CONTAINER = String.raw`^(?:docker|podman)(?:[ -]compose (?:(?:-[fp]|--(?:file|profile|env-file|project-name)) \S+ )*| )`;

const WRAPPERS: Wrapper[] = [
  { opening: /^(?:!|time|nohup|exec|caffeinate|unbuffer|cross-env|nyc|c8|command(?! -[vV])) / },
  { opening: /^(?:env|nice|ionice|stdbuf|xvfb-run|dotenv) /, valued: /^-[unscef]$/ },
  { opening: /^g?timeout /, valued: /^-[sk]$/, operands: 1 },
  { opening: /^(?:sudo|doas) /, valued: /^-[ug]$/, isOneOff: true },
  { opening: /^xargs /, valued: /^-[IdnPLs]$/, isOneOff: true },
  { opening: /^rtk (?:(?:test|err|proxy|summary) )?|^surf run /, valued: /^--mode$/ },
  {
    opening: /^(?:npx|pnpx|bunx|uvx|pipx run|(?:npm|pnpm|yarn|bun|bundle|composer) (?:exec|dlx|x)) /,
    valued: /^(?:-[pw]|--(?:package|from|with|python|workspace))$/,
  },
  { opening: /^pnpm (?:(?:--filter|-F|-C|--dir) \S+|-r) exec / },
  {
    opening: /^(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda|mamba|micromamba|coverage) run /,
    valued: /^(?:-[npe]|--(?:name|prefix|cwd|with|python|project|directory|package|extra|group|env-file|source))$/,
  },
  { opening: /^(?:python[\d.]*|py|pypy3?) (?:-[uBbOI3][\d.]* |-[WX] ?\S+ )*-m / },
  { opening: /^(?:(?:mise|asdf) (?:exec|x)|(?:op|doppler|dotenvx|infisical|devbox) run) (?:\S+ ){0,6}?-- / },
  { opening: /^nix (?:develop|shell) (?:\S+ ){0,4}?(?:-c|--command) / },
  { opening: /^direnv exec /, operands: 1 },
  { opening: new RegExp(`${CONTAINER}exec `), valued: CONTAINER_FLAGS, operands: 1, isElsewhere: true },
  { opening: new RegExp(`${CONTAINER}run `), valued: CONTAINER_FLAGS, operands: 1, isElsewhere: true, isOneOff: true },
  { opening: /^(?:kubectl|oc) (?:\S+ ){0,4}?exec (?:\S+ ){0,6}?-- /, isElsewhere: true, isOneOff: true },
  { opening: /^(?:sail|ddev exec|wsl) /, valued: /^-[du]$/, isElsewhere: true },
  { opening: /^ssh /, valued: /^-[ipolFJ]$/, operands: 1, takesScript: true, isElsewhere: true, isOneOff: true },
  { opening: /^(?:ba|z|da|k|fi)?sh (?:-\S+ |pipefail ){0,4}?-[a-z]*c[a-z]* |^nix-shell --run /, takesScript: true },
  { opening: /^(?:pwsh|powershell) (?:\S+ ){0,4}?-c(?:ommand)? |^cmd (?:\/\w )*\/c /i, takesScript: true },
];
const ANY_WRAPPER = new RegExp(WRAPPERS.map(({ opening }) => opening.source).join('|'), 'i');
const OPENING_WORDS = 14;
const MOST_WRAPPERS = 8;

export interface Unwrapped {
  /** The program that does the work, and its arguments; or the words of `script`. */
  words: Word[];
  /** The line that an inner shell was given. */
  script?: string;
  wrappers: string[];
  isElsewhere: boolean;
  isRepeatable: boolean;
}

/** A command without its variables and the programs around it, such as `conda run` or `docker compose exec`. */
export function unwrap(all: Word[]): Unwrapped {
  const call: Unwrapped = { words: all, wrappers: [], isElsewhere: false, isRepeatable: true };
  while (call.wrappers.length < MOST_WRAPPERS) {
    const start = call.words.findIndex(({ typed }) => !/^\w+=/.test(typed));
    const words = (call.words = start === -1 ? [] : call.words.slice(start));
    const name = baseName(words[0]?.text ?? '').replace(/\.(?:exe|cmd)$/i, '');
    const line = `${[name, ...words.slice(1, OPENING_WORDS).map(({ text }) => text.slice(0, 100).replace(/\s/g, '_'))].join(' ')} `;
    const wrapper = ANY_WRAPPER.test(line) ? WRAPPERS.find(({ opening }) => opening.test(line)) : undefined;
    if (!wrapper) break;
    const opened = (wrapper.opening.exec(line)?.[0] ?? '').split(' ').length - 1;
    const inner = words.slice(commandStart(words, opened, wrapper));
    if (inner.length === 0) break;
    call.words = inner;
    call.wrappers.push(name);
    call.isElsewhere ||= wrapper.isElsewhere === true;
    call.isRepeatable &&= !wrapper.isOneOff && name !== '!';
    if (wrapper.takesScript) return { ...call, script: inner.map(({ text }) => text).join(' ') };
  }
  return call;
}

function commandStart(words: Word[], from: number, { valued, operands = 0 }: Wrapper): number {
  let at = from;
  for (let word; (word = words[at]?.text)?.startsWith('-') && word !== '--';) at += valued?.test(word) ? 2 : 1;
  at += operands;
  return words[at]?.text === '--' ? at + 1 : at;
}
