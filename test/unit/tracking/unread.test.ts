import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { CLAUDE_CODE } from '../../../src/agents/claude-code/agent';
import { COPILOT } from '../../../src/agents/copilot/agent';
import { readEvents } from '../../../src/record/read-session';
import { claudeCode } from '../../bench/inputs/claude-code';
import { copilot } from '../../bench/inputs/other-agents';
import { MB, writeTranscript } from '../../bench/inputs/transcript';
import { eventsOf } from '../../support/reader-laws';
import { sandbox } from '../../support/sandbox';

describe("a reader's hints", () => {
  for (const [agent, writer] of [
    [CLAUDE_CODE, claudeCode],
    [COPILOT, copilot],
  ]) {
    it(`change no event of a long session of ${agent.name}`, async () => {
      const { file } = writeTranscript(sandbox(), MB, { writer });
      const lines = readFileSync(file, 'utf8').trim().split('\n');
      const events = [];
      await readEvents(file, (event) => events.push(event));
      assert.ok(lines.some((line) => line.length > 3000 && agent.loader.parser.unread(line.slice(0, 1024))));
      assert.deepEqual(
        events,
        eventsOf(
          agent,
          lines.map((line) => JSON.parse(line)),
        ),
      );
    });
  }
});
