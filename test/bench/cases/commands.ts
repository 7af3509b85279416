// Every command that only reads, and every MCP tool, on a small and a large session that were read before.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { sandbox } from '../../support/sandbox';
import { MB, writeTranscript } from '../inputs/transcript';
import { median, ms, surf, timeNode, withMcpServer } from '../measure';

const ROUNDS = 3;

/** Each call's arguments, what it must print, and its exit code if that is not 0. */
const commandsFor = ({ id, turns }, handoff) => ({
  status: [[], new RegExp(`^t${turns} · ctx`)],
  assess: [['--session', id], /^(?:continue|checkpoint|handoff).*\n {2}Claude Code/],
  insights: [[], /^1 session in /],
  'handoff list': [[], / · valid\n$/],
  'handoff template': [[], /^# Context Handoff/],
  'handoff validate': [[handoff], /^Valid: 0 errors/],
  'handoff wrap': [[handoff], new RegExp(`^Source thread: ${id}`, 'm')],
  'handoff verify': [[handoff], /^HANDOFF VERIFIED/],
  'handoff transfers': [[], /^No transfers/],
  'archive-plan': [['--goal-status', 'none', '--json'], /"decision"/],
  'archive-result': [['--goal-status', 'none', '--json'], /"decision": "archive-prohibited"/],
  anchor: [[], /^Task: Fix /m],
  'anchor check': [['fix the cart total'], /^These lines of the anchor bear on the action/],
  'anchor quote': [['nobody said this'], /^The anchor does not hold this quotation/, 1],
  'anchor plan': [[], /^No plan was found/],
  'anchor lost': [[], /compact/],
  'anchor message': [[], /^Context Surf: re-anchor[^]*Fix /],
  recall: [['why is the cart total missing?'], /^These are quotations[^]*^> /m],
  rules: [[], /Never edit the migrations/],
  'rules recite': [[], /^Active rules: .*Never edit the migrations/],
  signal: [[], /^No signals|turn \d+/],
  'signal kinds': [[], /^contradiction/],
  'recover --peek': [[], /\b(?:zone|signal|recover)/i],
  finish: [[], /^(?:Open plan items|(?:Failed|Stale) checks):/m, 1],
  mode: [[], /^Context Mode is on/],
  'log --stdout': [[], new RegExp(`^SESSION LOG[^]*${id}`)],
  resume: [[], /src\/\w+\/\w+\.ts/],
  doctor: [[], /^Claude Code\n[^]*\nContext Surf\n/],
});

/** In this order: the strong signal makes recovery write a handoff. */
const toolsFor = ({ turns }, file) => ({
  surf_status: [{}, new RegExp(`^t${turns} · ctx`)],
  surf_anchor_check: [{ action: 'fix the cart total' }, /^These lines of the anchor bear on the action/m],
  surf_validate_handoff: [{ file }, /\bvalid: 0 errors/i],
  surf_verify_handoff: [{ file }, /^HANDOFF VERIFIED/],
  surf_recall: [{ question: 'why is the cart total missing?' }, /^These are quotations[^]*^> /m],
  surf_finish: [{}, /^(?:Open plan items|(?:Failed|Stale) checks):/m],
  surf_add_note: [{ kind: 'decision', text: 'Totals are in cents.' }, /^Recorded a decision note/m],
  surf_checkpoint: [{}, new RegExp(`^Saved turn ${turns} `, 'm')],
  surf_write_handoff: [{}, /^Wrote /m],
  surf_report_signal: [{ kind: 'contradiction', evidence: 'It used dollars.' }, /contradicts/],
  surf_recover: [{}, /^The handoff is at /m],
});

export async function commands(box) {
  const small = await timeAll(sandbox(join(box.base, 'small')), MB / 2);
  const large = await timeAll(sandbox(join(box.base, 'large')), 100 * MB);
  return [...large]
    .sort(([, one], [, other]) => other - one)
    .map(([name, time]) => ({
      work: `\`${name}\`, 100 MB`,
      measured: ms(time),
      baseline: `0.5 MB: ${ms(small.get(name))}`,
    }));
}

async function timeAll(box, size) {
  box.initRepository();
  const session = writeTranscript(box, size);
  session.prompt();
  session.reply();
  for (const args of [['rules', 'add', 'Never edit the migrations'], ['mode', 'on'], ['log']]) {
    assert.equal(box.surf(args).status, 0);
  }
  const handoff = box.surfJson(['handoff', 'write']).path;
  const runs = new Map();
  const note = (name, { ms }) => runs.set(name, [...(runs.get(name) ?? []), ms]);
  for (const [name, [args, expect, status]] of inRounds(commandsFor(session, handoff))) {
    note(`surf ${name}`, timeNode(box, surf(...name.split(' '), ...args), { expect, status }));
  }
  await withMcpServer(box, session, async (timeTool, names) => {
    const tools = toolsFor(session, handoff);
    assert.deepEqual(Object.keys(tools).sort(), names.sort(), 'Every tool needs a call here.');
    for (const [name, [input, expect]] of inRounds(tools)) note(name, await timeTool(name, input, expect));
  });
  return new Map([...runs].map(([name, times]) => [name, median(times)]));
}

function inRounds(calls) {
  return Array(ROUNDS).fill(Object.entries(calls)).flat();
}
