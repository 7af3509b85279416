import { type Detector, pattern, type Secret } from './detector';

const KIND = 'private key';
const EDGE = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/gi;
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}/y;
/** Between two lines of a key: real or escaped line ends, quoting, a diff's or a comment's margin, line numbers. */
const GAP = /(?:[\s"'`,>#*|→-]|\\{1,4}[nrt"]|\\(?=\s)|\+(?=\s)|\/\/(?= )|\d{1,6}[→\t:|]){0,80}/y;
const RUN = /[A-Za-z\d+/=]*(?:\\\/[A-Za-z\d+/=]*){0,40}/y;
const SHORTEST_LINE = 16;
const LONGEST_KEY = 16_000;

function skip(expression: RegExp, text: string, from: number): number {
  expression.lastIndex = from;
  return expression.test(text) ? expression.lastIndex : from;
}

/** Where the Base64 lines after a header end. The last one may be short, as when the key was cut. */
function endOfBody(text: string, from: number): number {
  for (let end = from, lines = 0; ;) {
    const start = skip(GAP, text, end);
    const afterHeader = skip(HEADER, text, start);
    const next = afterHeader > start ? afterHeader : skip(RUN, text, start);
    if (afterHeader === start && next - start < SHORTEST_LINE) {
      const isLast = lines > 0 ? !/^ [a-z]/.test(text.slice(next, next + 2)) : text.startsWith('MI', start);
      return isLast && next > start ? next : end;
    }
    end = next;
    lines++;
  }
}

/** Where the Base64 lines before a footer start, for a key whose top was cut off. */
function startOfBody(text: string, from: number, footer: number): number {
  const pieces = text.slice(from, footer).split(/(\s+|\\+[nr])/);
  let start = footer;
  for (let index = pieces.length - 1, at = footer, lines = 0; index >= 0; index--) {
    const piece = pieces[index] ?? '';
    at -= piece.length;
    if (index % 2 === 1 || !piece) continue;
    if (!/^[A-Za-z\d+/=]+$/.test(piece)) break;
    const isShort = piece.length < SHORTEST_LINE;
    if (!isShort || (lines > 0 && start < footer && !/^[A-Za-z]?[a-z]+$/.test(piece))) start = at;
    if (isShort && lines++ > 0) break;
    lines++;
  }
  return start;
}

function findBlocks(text: string): Secret[] {
  const found: Secret[] = [];
  const edges = [...text.matchAll(EDGE)].map((edge) => ({
    opens: edge[1]?.toUpperCase() === 'BEGIN',
    start: edge.index,
    end: edge.index + edge[0].length,
  }));
  edges.forEach((edge, index) => {
    const [previous, next] = [edges[index - 1], edges[index + 1]];
    if (!edge.opens) {
      const start = startOfBody(text, Math.max(previous?.end ?? 0, edge.start - LONGEST_KEY), edge.start);
      if (start < edge.start) found.push({ start, end: edge.end, kind: KIND });
      return;
    }
    const body = text.slice(edge.end, next?.start);
    const length = endOfBody(body, 0);
    const isClosed = next && !next.opens && (length > 0 ? body.length - length < 200 : holdsKey(body));
    if (isClosed) found.push({ start: edge.start, end: next.end, kind: KIND });
    else if (length > 0) found.push({ start: edge.start, end: edge.end + length, kind: KIND });
    if (!isClosed || length === 0) found.push(...strayLines(body, edge.end));
  });
  return found;
}

/** Code that only names the header and the footer has no Base64 between them. */
function holdsKey(body: string): boolean {
  return body.length < LONGEST_KEY && (/[A-Za-z\d+/]{40}/.test(body) || /^(?:\s|\\n)+[\w+/=]+(?:\s|\\n)+$/.test(body));
}

/** Full lines of a key behind a margin that we do not know, such as a logger's time stamps. */
function strayLines(body: string, offset: number): Secret[] {
  const found: Secret[] = [];
  let end = 0;
  for (const line of body.matchAll(/[A-Za-z\d+/=]+/g)) {
    if (line.index - end > 200) break;
    if (line[0].length < 60 || /^[a-f\d]+$/.test(line[0])) continue;
    end = line.index + line[0].length;
    found.push({ start: offset + line.index, end: offset + end, kind: KIND });
  }
  return found;
}

export const PRIVATE_KEY_DETECTORS: Detector[] = [
  { hints: ['private key'], find: findBlocks },
  pattern(KIND, ['private-lines'], /Private-Lines: \d{1,3}\s{1,2}([A-Za-z\d+/=\r\n]+)/g),
  // A PEM key that was encoded once more, as in a kubeconfig.
  pattern(KIND, ['ls0tls1crudjti'], /LS0tLS1CRUdJTi(?:BSU0EgUFJJ|BQUklWQVRF|BFQyBQUklW|BPUEVOU1NI)[A-Za-z\d+/=]*/g),
];
