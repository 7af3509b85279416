// The chats of this suite are sessions, and the editor saves them when it likes, so no other test shares the window.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { ask } from '../support/chat';
import { model } from '../support/model';
import { screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

/** Stands in for Copilot, which this editor lacks: it passes the chat's history and the request to the model. */
async function startChatAgent() {
  vscode.chat.createChatParticipant('github.copilot.standIn', async (request, { history }, stream) => {
    const prompts = [...history.flatMap((turn) => turn.prompt ?? []), request.prompt];
    const [scripted] = await vscode.lm.selectChatModels({ vendor: 'scripted' });
    const response = await scripted.sendRequest(prompts.map((text) => vscode.LanguageModelChatMessage.User(text)));
    for await (const text of response.text) stream.markdown(text);
  });
  await execute('setContext', 'testDriver.answersChat', true);
}

describe("The editor's own chat", () => {
  it('is a session, and a fresh one gets the whole packet and verifies it', async () => {
    await startChatAgent();
    box.initRepository();
    claudeSession(box).turn('Add cart totals; keep $HOME and "quotes" as they are');
    const { path: file } = box.surfJson(['handoff', 'write']);
    await ask('An earlier question', /Scripted answer/);
    const sessions = await ui.openSessions();
    await sessions.shows(/^ok .*\| An earlier question/);

    model.answer = () => 'HANDOFF VERIFIED';
    const resumed = execute('contextSurf.resumeHandoff', file);
    await ui.pick('in the Chat view');
    await resumed;
    await ui.notification(/A fresh Copilot Chat session checked the handoff .* and took over/);
    await screenshot('transfer-chat');
    assert.ok(existsSync(`${file}.consumed`));
    const [{ backup }] = box.surfJson(['handoff', 'transfers']).transfers;
    const request = model.requests.find((text) => text.includes('Handoff id:'));
    assert.ok(request.startsWith(box.read(backup).trimEnd()), request);
    assert.match(request, /carry on from `Next action`\.$/);
  });
});
