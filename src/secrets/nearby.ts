import type { Detector, Secret } from './detector';
import { assignedSecret, findSecretWords, namesOtherThing, SECRET_WORDS, wordsOf, type SecretWord } from './names';
import {
  isCode,
  isPlaceholder,
  isPublic,
  isTerm,
  isUuid,
  looksChosen,
  looksLikeHash,
  looksLikePassword,
  looksRandom,
  phraseAt,
} from './values';

// A value near a secret word. The looser the text ties it to the word, the more it must look like a secret itself.

/** How far from its word a value may start. */
const REACH = 100;
const CROWD = 4;
const LONGEST_VALUE = 2000;
const PIECE = /[!#-&(-;=?-[\]-_a-{}~À-ɏЀ-ӿ]{4,}/g;
/** Brackets, and a label such as `prod=`. */
const LEAD = /^[(*[{:=,]*(?:[A-Za-z_.-]{1,30}(?:=(?!=|$)|(?<!arn):(?!\/\/))){0,2}/;
const TRAIL = /(?:[.,;:?)\]}]|\*\*){1,4}$/;
const DECORATION = /["'`*]|\\(?=["\s])/g;
/** Between a line that ends in a secret word or a colon, and a value below it. */
const LINE_BREAK = /[ \t]*(?:(?<= )[|>][-+]?)?(?:(?:\r?\n|\\n)(?:[ \t>-]*|[a-z]{1,10}(?=\n))){1,3}/;
const IS =
  /(?:(?:^|\s)(?:is|was|are|be|to|as|now|still|just|is \w+ly|ist|lautet|est|es|é|è|är|er|jest|je|adalah|là|это|هي|هو|היא)|[是为為はが는은]|^s) ?[:：]?\s*$/i;
const SIGN = /(?:[:：=→—–]|->|=>| -)\s*$/;
const OWNER = /^(?:user|username|login|account|host|server|customer|session|tenant|project)$/;
const BEFORE_THE_WORD =
  /(?<![^\s"'`(])([^\s"'`()]{8,200})["'`]?[);,]{0,2} {1,2}(?:is|as|for|ist|als|für|est|comme|pour|es|como|para|é|#|\/\/|<-)(?: \S{1,15}){0,3} $/;

type Tie = 'stated' | 'loose';

function findNamedSecrets(text: string): Secret[] {
  const words = findSecretWords(text);
  let done = 0;
  return words.flatMap((word, index) => {
    // A secret may hold a secret word itself.
    if (word.start < done) return [];
    const assigned = assignedSecret(text, word);
    if (assigned) {
      done = assigned.end;
      return [assigned];
    }
    // Of a crowd of secret words, the last ones reach what follows. So no stretch of text is searched again and again.
    const isInCrowd = (words[index + CROWD]?.start ?? Infinity) < word.start + REACH / 2;
    return isInCrowd ? [] : [...secretBefore(text, word), ...secretsAfter(text, word)];
  });
}

export const NAMED_SECRET_DETECTOR: Detector = { hints: SECRET_WORDS, find: findNamedSecrets };

const markOf = ({ kind }: SecretWord): string => (kind === 'key' ? 'secret' : kind);

/** As in "use … as the password". */
function secretBefore(text: string, word: SecretWord): Secret[] {
  const end = word.start - word.prefix.length;
  const from = Math.max(0, end - REACH * 2);
  const before = text.slice(from, end);
  const used =
    word.kind === 'password' && before.includes(' as ') ? /\b[Uu]se (.{8,100}) as (?:the|my|our) $/.exec(before) : null;
  if (used?.[1] && phraseAt(used[1], false) === used[1])
    return [{ start: from + used.index + 4, end: from + used.index + 4 + used[1].length, kind: 'password' }];
  const hasOddWord = before
    .split(' ')
    .slice(-7)
    .some((piece) => piece.length >= 8 && looksChosen(piece));
  const match = hasOddWord ? BEFORE_THE_WORD.exec(before) : null;
  const value = match?.[1];
  if (!value || !isSecret(value, word, 'loose')) return [];
  if (namesOtherThing(wordsOf(before.slice(0, match.index)))) return [];
  return [{ start: from + match.index, end: from + match.index + value.length, kind: markOf(word) }];
}

function secretsAfter(text: string, word: SecretWord): Secret[] {
  if (namesOtherThing(wordsOf(word.suffix))) return [];
  const from = word.end + word.suffix.length;
  const window = text.slice(from, from + REACH + 4);
  const found: Secret[] = [];
  for (const { 0: piece, index } of window.matchAll(PIECE)) {
    if (piece.startsWith('[REDACTED')) break;
    const isCut = index + piece.length === window.length;
    const whole = isCut ? pieceAt(text, from + index) : piece;
    // The `n` of an escaped line break is no part of the value.
    const escape = window[index - 1] === '\\' ? 1 : 0;
    const lead = escape + (LEAD.exec(whole.slice(escape))?.[0].length ?? 0);
    const value = whole.slice(lead).replace(TRAIL, '');
    // A piece that touches the name goes on with it, as in a path.
    if ((index + lead === 0 && /\w/.test(text[from - 1] ?? '')) || (word.kind !== 'password' && value.length < 8))
      continue;
    const start = from + index + lead;
    const gap = text.slice(from, start);
    const secret = found.length === 0 && isNextTopic(gap) ? undefined : secretAt(text, start, value, gap, word);
    if (secret) found.push({ start, end: start + secret.length, kind: markOf(word) });
  }
  return found;
}

/** After "and" the word still counts in "and here it is: …", unless another such word has taken over. */
function isNextTopic(gap: string): boolean {
  const [, ...later] = gap.split(' and ');
  return later.length > 0 && (!/(?:\bis|:)\s+["'`]?$/.test(gap) || /key|token|secret|pass/i.test(later.join()));
}

function pieceAt(text: string, start: number): string {
  const [piece = ''] = text.slice(start, start + REACH * 2).match(PIECE) ?? [];
  return piece.length < REACH * 2 ? piece : (text.slice(start, start + LONGEST_VALUE).match(PIECE)?.[0] ?? piece);
}

/** The secret that starts with `value`, if there is one. `gap` is the text between the word's name and the value. */
function secretAt(text: string, start: number, value: string, gap: string, word: SecretWord): string | undefined {
  // Nearly every piece ends here.
  const isOdd = looksChosen(value) || /^[a-z]{20,}$|(?:[A-Z][^A-Z]{0,6}){3}[a-z]/.test(value);
  if (!isOdd && !(word.kind === 'password' && /(?:[\n"':]|is )\s*$/.test(gap))) return undefined;
  const after = text.slice(start + value.length, start + value.length + 12);
  const tie = tieOf(gap, after, word);
  // A number that a word follows is an amount.
  if (!tie || (/^\d+$/.test(value) && /^ [a-z]+s\b/.test(after))) return undefined;
  const isPassword = word.kind === 'password' && tie === 'stated' && !isCommonWord(word);
  const words = isPassword ? wordsAt(text, start, gap, word) : undefined;
  return words ?? (isSecret(value, word, tie) ? value : undefined);
}

/** A password of plain words: in quotes, as a phrase, or alone below its label. */
function wordsAt(text: string, start: number, gap: string, { word, prefix, suffix }: SecretWord): string | undefined {
  if (suffix !== '' || prefix !== '') return undefined;
  const rest = text.slice(start, start + REACH * 2);
  const quote = /(?:^|\bis:?|\bto) (["'])$/.exec(gap)?.[1];
  const quoted = quote && new RegExp(`^[^${quote}\\n]{4,100}(?=${quote})`).exec(rest)?.[0];
  if (quoted) return isPlaceholder(quoted) || isCode(quoted) ? undefined : quoted;
  const alone = /^:\r?\n$/.test(gap) ? /^[a-z]{6,}(?=\r?\n|$)/.exec(rest)?.[0] : undefined;
  if (alone) return isPlaceholder(alone) || isCode(alone) ? undefined : alone;
  const phrase = /(?:\bis:?|:)\s+$/.test(gap) ? phraseAt(rest, false) : undefined;
  return word === 'passphrase' || /^(?:\w{4} ){3}/.test(phrase ?? '') || gap === ' is ' ? phrase : undefined;
}

/** Undefined where the text between them ends the matter, or says that the value is something else. */
function tieOf(spelledGap: string, after: string, word: SecretWord): Tie | undefined {
  const gap = spelledGap.replace(DECORATION, '');
  const [line = '', ...below] = gap.split(LINE_BREAK);
  const words = wordsOf(gap);
  const leadsOn = IS.test(line) || SIGN.test(line);
  // In "the password for the zip file is", the file is whose password it is, and no name of the value.
  const endsInOwner = leadsOn && below.length === 0 && /^ (?:for|of|on|to) /.test(line);
  const isOtherThing = namesOtherThing(words) || (OWNER.test(words.at(-1) ?? '') && !leadsOn);
  if (gap.startsWith('}') || (isOtherThing && !endsInOwner)) return undefined;
  const endsClause = /^["'`*]{0,3}(?:[.,;)]?[ \t]*(?:$|[\r\n]|\\n)|[.,;] |<\/)/.test(after);
  if (below.length > 0) return endsClause ? tieBelow(line, below, word) : undefined;

  const isString = /["']$/.test(spelledGap);
  // In code, only a string is a value.
  if (/^(?:\s*>?|\(|, ?| (?:\|\||\?\?|or) )$/.test(line)) {
    return isNamedPlainly(word) && (isString || /^\s*>?$/.test(line)) ? 'stated' : 'loose';
  }
  const hasOwnValue = /^ ?= ?[^\s([{]\S*[\s&;]/.test(line);
  if (hasOwnValue || !isNamedPlainly(word)) return isString || (leadsOn && !hasOwnValue) ? 'loose' : undefined;
  const isOneClause = !/[.!?] |[,;{}]|\((?![^()]*\))/.test(line) && words.length <= 10;
  const isLabel = SIGN.test(line) && !/=\s*$/.test(line) && (words.length === 0 || endsClause);
  return isOneClause && (IS.test(line) || isLabel) ? 'stated' : 'loose';
}

/** For a value on a later line. `line` is the rest of the word's own, and `below` has the others up to the value. */
function tieBelow(line: string, below: string[], word: SecretWord): Tie | undefined {
  const isHeading = line.trim() === '' && /(?:^|\n)[#* ]*(?:[A-Z]\w* ){0,2}[\w-]*$/.test(word.before);
  const isLabel = isHeading || IS.test(line) || SIGN.test(line) || line === '</key>';
  const standsAlone = below.length === 1 && /^(?:<string>)?$/.test(below[0] ?? '');
  if (!standsAlone) return (isLabel || /[{[]$/.test(line)) && below.length <= 3 ? 'loose' : undefined;
  if (isLabel) return isNamedPlainly(word) ? 'stated' : 'loose';
  return isNamedPlainly(word) && !/[,;(){}]/.test(line) ? 'loose' : undefined;
}

/** Not a part of a longer name, as in `passwordReset`. An ending such as Swedish `-et` does not count. */
function isNamedPlainly({ suffix }: SecretWord): boolean {
  return /^[a-zà-ɏа-џ]{0,3}$/.test(suffix);
}

/** These have an everyday meaning too. */
function isCommonWord({ word, prefix }: SecretWord): boolean {
  return /^(?:auth|salt|pepper|sandi|parola)$/.test(word) || (word === 'pass' && !/^(?:[a-z]+|[A-Z_]+)$/.test(prefix));
}

function isSecret(value: string, word: SecretWord, tie: Tie): boolean {
  if (isPlaceholder(value) || isCode(value) || isPublic(value) || value.startsWith('-')) return false;
  const isStated = tie === 'stated' && !isCommonWord(word);
  if (looksRandom(value)) {
    if (!looksLikeHash(value)) return true;
    if (/\b(?:commit|hash|sha\d*|md5|digest|checksum)\b/i.test(word.before)) return false;
    // Many keys have 32 digits, and no commit has.
    return isStated
      ? value.length >= 16 && !(isUuid(value) && word.kind === 'key')
      : /^[\da-f]{32}$/.test(value) && !isCommonWord(word);
  }
  if (word.kind === 'password' && isStated) return value.length >= 4 && looksChosen(value) && !isTerm(value);
  const mayBeChosen = word.kind === 'password' || (tie === 'stated' && (word.kind === 'secret' || value.length >= 16));
  return mayBeChosen && looksLikePassword(value);
}
