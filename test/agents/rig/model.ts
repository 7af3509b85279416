import { once } from 'node:events';
import { createServer } from 'node:http';
import { PROTOCOLS } from './protocols';

const COLD_CALL = /^Context Surf: (?:review for a handoff|cold review)\./m;
const SUMMARY = '<summary><state_snapshot>The work on the shop goes on.</state_snapshot></summary>';

/**
 * A model on loopback whose answer follows from the request alone, never from the order of requests.
 * A reply is text, `{ text?, call?: { name, input }, tokens? }`, `{ error: { status, headers?, body } }`, or a
 * function from the request to a promise of one of those.
 */
export async function startModel() {
  const scripts = [];
  const requests = [];

  async function replyTo(request) {
    // It has no tools, like a request for a title, but is scripted like a turn.
    if (request.messages.some(({ role, text }) => role === 'user' && COLD_CALL.test(text))) request.kind = 'cold';
    if (request.kind === 'compaction') return { text: SUMMARY };
    if (request.kind === 'side') return { text: '{"title":"Shop work"}' };
    const mentions = (prompt) => (message) => message.role === 'user' && message.text.includes(prompt);
    const script = scripts
      .filter(({ prompt }) => request.kind !== 'cold' || COLD_CALL.test(prompt))
      .findLast(({ prompt }) => request.messages.some(mentions(prompt)));
    if (!script) return { text: 'No reply was scripted.' };
    request.prompt = script.prompt;
    const since = request.messages.slice(request.messages.findIndex(mentions(script.prompt)));
    const step = script.replies[since.filter((message) => message.role === 'tool').length] ?? 'Done.';
    const reply = typeof step === 'function' ? await step(request) : step;
    return typeof reply === 'string' ? { text: reply } : reply;
  }

  async function serve(incoming, response) {
    const raw = Buffer.concat(await incoming.toArray()).toString();
    const path = incoming.url.split('?')[0];
    if (/count_?tokens/i.test(path)) return sendJson(response, { input_tokens: 100, totalTokens: 100 });
    const protocol = PROTOCOLS.find((candidate) => candidate.path.test(path));
    if (!protocol || incoming.method !== 'POST') return response.writeHead(404).end();
    const body = JSON.parse(raw);
    const request = { ...protocol.read(body, path), body };
    request.text = request.messages.map((message) => message.text).join('\n');
    request.toolResults = request.messages.filter((message) => message.role === 'tool').map((message) => message.text);
    const id = requests.push(request);
    const reply = await replyTo(request);
    if (reply.error) return sendJson(response, reply.error.body, reply.error);
    const { events, json } = protocol.write({ tokens: 12_000, ...reply }, { id, body, path });
    if (!events) return sendJson(response, json);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(serverSentEvent).join(''));
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) => {
      requests.push({ kind: 'fault', messages: [{ role: 'rig', text: error.stack }] });
      response.writeHead(400).end(error.message);
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Each is `{ kind, messages: [{ role, text }], text, toolResults, tools, prompt?, body }`. */
    requests,
    /**
     * Once a user message holds `prompt`, the first reply answers it and each later one answers one more tool result.
     * Of several scripts that fit, the latest wins. Give each turn of a test its own prompt.
     */
    script: (prompt, ...replies) => void scripts.push({ prompt, replies }),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function sendJson(response, value, { status = 200, headers = {} } = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}

function serverSentEvent(event) {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
