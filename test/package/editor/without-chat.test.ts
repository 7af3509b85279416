import assert from 'node:assert/strict';
import { callStatusTool } from './chat-api';

describe('Without the chat API', () => {
  // The proof that the API was hidden from the tests above.
  it('no tool is registered', () => assert.rejects(callStatusTool, /implementation registered/));
});
