const FULL_CONTEXT = 160_000;
const FRESH_CONTEXT = 25_000;

/** What every agent's generator draws on: one session's clock and context, and the things that are said and run. */
export function sceneOf(seed, cwd) {
  const chance = chanceFrom(seed);
  const { below, odds, pick, text, word, words } = chance;
  let time = Date.UTC(2026, 0, 5);
  const file = () => `src/${pick(['cart', 'billing', 'search', 'api'])}/${word()}.${odds(0.1) ? 'md' : 'ts'}`;
  const rule = () => pick([`Never edit the ${words(2)} files.`, `From now on, always run the ${words(2)} check.`]);

  const scene = {
    ...chance,
    cwd,
    id: chance.uuid(),
    tokens: FRESH_CONTEXT,
    turns: 0,
    compactions: 0,
    time: () => (time += 200 + below(4000)),
    catchUp: () => (time = Date.now()),
    timestamp: () => new Date(scene.time()).toISOString(),
    path: () => `${cwd}/${file()}`,
    /** One prompt in sixteen gives a standing rule. */
    prompt() {
      scene.turns++;
      return (scene.lastPrompt = `Fix ${words(4)}. ${odds(0.06) ? `${rule()} ` : ''}${text('prose', 100, 700)}`);
    },
    remark: () => text('prose', 110, 200),
    reply: () => text('prose', 700, 1100),
    summary: () => text('prose', 9000, 10_000),
    command: () =>
      pick([
        `npm test -- ${file()} 2>&1 | tail -40`,
        `cd ${cwd} && npx tsc --noEmit`,
        `git diff --stat -- ${file()}`,
        `rg -n "${words(2)}" src | head -50`,
        `sed -n '${below(90)},${100 + below(200)}p' ${file()}`,
      ]),
    /** Grows the context by one request. True when the agent compacts. */
    fills() {
      scene.tokens += 100 + below(1600);
      if (scene.tokens < FULL_CONTEXT) return false;
      scene.tokens = FRESH_CONTEXT;
      scene.compactions++;
      return true;
    },
  };
  return scene;
}

const WORDS =
  `the a of to in that and is for with not order cart total price item customer invoice request handler cache
  value result status state config module route query schema field record queue worker retry timeout index parser
  returns checks updates reads because after before when should still already missing empty first last`.split(/\s+/);
const POOL_LENGTH = 600_000;
const LONGEST_TEXT = POOL_LENGTH / 2 - 1000;

/** Seeded choices, and text that has the escapes and non-ASCII characters of real code, logs and prose. */
function chanceFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  function random() {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const word = () => pick(WORDS);
  const words = (count) => Array.from({ length: count }, word).join(' ');
  const hex = (length) =>
    Array.from({ length: Math.ceil(length / 8) }, hexWord)
      .join('')
      .slice(0, length);
  const hexWord = () => (2 ** 32 + below(2 ** 32)).toString(16).slice(1);

  const lineOf = {
    code: () =>
      `${random() < 0.4 ? '\t'.repeat(below(3)) : '  '.repeat(below(4))}${pick([
        `const ${word()} = await ${word()}.${word()}(${word()}, "${word()}");`,
        `if (!${word()}.${word()}) return ${word()};`,
        `${word()}: { ${word()}: ${below(900)} },`,
        `// ${words(9)}`,
        '}',
      ])}`,
    log: () =>
      `src/${word()}/${word()}.ts:${below(900)}: ${words(2 + below(6))}${random() < 0.3 ? ` "${word()}"` : ''}`,
    prose: () => `${pick(['The', '- The', 'This', 'I see the'])} ${words(9)}. The \`${word()}\` ${words(7)}.`,
    opaque: () => Buffer.from(hex(96), 'hex').toString('base64'),
  };
  const pools = new Map();
  function poolOf(kind, isAscii) {
    const name = `${kind} ${isAscii}`;
    if (!pools.has(name)) {
      let pool = '';
      while (pool.length < POOL_LENGTH) {
        pool += lineOf[kind]() + (isAscii || random() > 0.1 ? '' : pick([' — ✓', ' → é', ' 注文の合計']));
        if (kind !== 'opaque') pool += '\n';
      }
      pools.set(name, pool);
    }
    return pools.get(name);
  }

  /** Log-normal, as the sizes of real records are. */
  function size(median, mean) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const drawn = median * Math.exp(normal * Math.sqrt(2 * Math.log(mean / median)));
    return Math.min(Math.ceil(drawn), LONGEST_TEXT);
  }
  /** Half of the bytes of real transcripts lie on lines that are not ASCII. */
  function text(kind, median, mean = median) {
    const length = size(median, mean);
    const pool = poolOf(kind, kind === 'opaque' || random() > 0.55);
    const start = pool.indexOf('\n', below(POOL_LENGTH / 2)) + 1 || below(POOL_LENGTH / 2);
    return pool.slice(start, start + length);
  }

  return {
    below,
    word,
    words,
    hex,
    text,
    pick,
    odds: (share) => random() < share,
    size,
    uuid: () => hex(32).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
    /** A key of `weights`, each as often as its value says. */
    among(weights) {
      let rest = random() * Object.values(weights).reduce((sum, weight) => sum + weight);
      return Object.keys(weights).find((key) => (rest -= weights[key]) < 0);
    },
  };
}
