import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { AGENTS } from '../../../src/agents/list';
import { readEvents } from '../../../src/record/read-session';
import { MB, WRITERS, writeTranscript } from '../../bench/inputs/transcript';
import { readingWith } from '../../support/reader-laws';
import { sandbox } from '../../support/sandbox';

describe("a parser's hints", () => {
  for (const writer of WRITERS) {
    const agent = AGENTS.find(({ name }) => name === writer.name);
    it(`change no event of a long session of ${agent.name}`, async () => {
      const { file } = writeTranscript(sandbox(), MB, { writer });
      const lines = readFileSync(file, 'utf8').trim().split('\n');
      const events = [];
      await readEvents(file, (event) => events.push(event));
      assert.ok(lines.some((line) => line.length > 3000 && agent.loader.parser.unread(line.slice(0, 1024))));
      assert.deepEqual(events, readingWith(agent).events(lines.map((line) => JSON.parse(line))));
    });
  }
});
