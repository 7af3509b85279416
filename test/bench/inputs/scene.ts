import { chanceFrom } from './chance';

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
    time: () => (time += 200 + below(4000)),
    timestamp: () => new Date(scene.time()).toISOString(),
    path: () => `${cwd}/${file()}`,
    /** One prompt in sixteen gives a standing rule. */
    prompt: () => `Fix ${words(4)}. ${odds(0.06) ? `${rule()} ` : ''}${text('prose', 100, 700)}`,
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
      return true;
    },
  };
  return scene;
}
