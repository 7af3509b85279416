// Tells the demo's story on the command line.
import { setTimeout as pause } from 'node:timers/promises';
import { statusLine } from '../health/status';
import { quotedTurns } from '../recall/wording';
import { defineAction, runAction, terminalOf } from './action';
import { playScene, setStage } from './demo-stage';
import { STEPS, type Played } from './demo-story';
import { RECALL } from './recall';
import { block } from './report';

/** Long enough to follow, and to read a caption. Where nobody watches, there is no pause. */
const SCENE_MS = 400;
const WORD_MS = 200;
const STATUS_WIDTH = 26;

export const DEMO = defineAction({
  name: 'demo',
  summary: 'Replay a recorded session that loses a rule, and hand it off to a fresh one',
  input: {},
  json: false,
  writes: true,
  async run(_input, context) {
    const terminal = terminalOf(context);
    const wait = (time: number): unknown => terminal.isScreen && pause(time);
    const stage = await setStage(context.packageFolder);
    for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, stage.environment);
    terminal.say(`Replaying a recording in ${stage.folder}. Nothing outside that folder changes.`);
    let played: Played | undefined;
    let scene = 0;
    for (const [index, step] of STEPS.entries()) {
      terminal.say(`\nStep ${index + 1} of ${STEPS.length}. ${step.text}`);
      await wait(step.text.split(' ').length * WORD_MS);
      for (; scene < step.scenes; scene++) {
        played = await playScene(stage, scene);
        terminal.say(`  ${statusLine(played.view).padEnd(STATUS_WIDTH)} ${played.note}`);
        await wait(SCENE_MS);
      }
      if (played && step.finding) terminal.say(step.finding(played));
      if (step.question === undefined) continue;
      const { data } = await runAction(
        RECALL,
        { question: step.question },
        { ...context, roots: [stage.root], findSession: () => Promise.resolve(played?.view) },
      );
      const best = data.passages.toSorted((one, other) => one.rank - other.rank).slice(0, 1);
      terminal.say([`$ surf recall "${step.question}"`, ...quotedTurns(best)].join('\n').replace(/^/gm, '  '));
    }
    terminal.say('');
    const blocks = [
      ...block.lines([played?.transfer?.file], { indent: 2 }),
      ...block.text('For your own sessions, run surf status in a folder where an agent has worked.'),
    ];
    return { data: played?.transfer, report: { headline: 'Wrote the handoff here, for you to read:', blocks } };
  },
});
