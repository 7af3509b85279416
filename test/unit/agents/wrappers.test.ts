import assert from 'node:assert/strict';
import { agentById } from '../../../src/agents/list';
import { sessionFrom } from '../../support/events';
import { header, said } from './codex-stories';

function sessionOf(agent, ...records) {
  const events = [];
  const reading = agentById(agent).loader.parser.open((event) => events.push(event));
  records.forEach(reading.read);
  reading.replay?.((event) => events.push(event));
  return sessionFrom(events);
}

describe('what a client wraps around a prompt', () => {
  const REQUEST = 'Make the button green.';
  const RECORDS = {
    codex: (text) => [header(), said(text)],
    copilot: (content) => [{ type: 'user.message', data: { content } }],
    'claude-code': (content) => [{ type: 'user', message: { content } }],
  };
  const typed = (agent, text) => sessionOf(agent, ...RECORDS[agent](text)).userWords.map((words) => words.text);

  for (const [agent, text] of [
    ['codex', `# Files mentioned by the user:\n\n## a.png: /tmp/a.png\n\n## My request:\n${REQUEST}`],
    ['codex', `${REQUEST}\n<environment_context>\n<cwd>/shop</cwd>\n</environment_context>`],
    ['copilot', `${REQUEST}\n\n<current_datetime>2026-01-02T03:04:05Z</current_datetime>`],
    [
      'copilot',
      `<current_datetime>now</current_datetime>\n\n${REQUEST}\n\n<reminder>\n<sql_tables>none</sql_tables>\n</reminder>`,
    ],
    ['claude-code', `${REQUEST}\n<system-reminder>Be brief.</system-reminder>`],
  ]) {
    it(`is left out of ${agent}'s ${JSON.stringify(text.replace(REQUEST, '…').slice(0, 30))}`, () =>
      assert.deepEqual(typed(agent, text), [REQUEST]));
  }

  it("is not confused with the user's own markup", () => {
    for (const text of ['Fix this:\n<button>Pay</button>', 'Rename the tag <reminder>soon</reminder>'])
      assert.deepEqual(typed('copilot', text), [text]);
  });
});

describe('a chat with the copilotcli participant', () => {
  it("is the agent's own work", () => {
    const response = [{ kind: 'textEditGroup', uri: { scheme: 'file', path: '/shop/cart.js' } }, { value: 'Rounded.' }];
    const request = { message: { text: 'Round it.' }, agent: { id: 'copilotcli' }, modelState: { value: 1 }, response };
    const { replies, filesEdited } = sessionOf('copilot-chat', { requests: [request] });
    assert.deepEqual([replies[0].text, filesEdited[0].path], ['Rounded.', '/shop/cart.js']);
  });
});
