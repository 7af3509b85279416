import { loadSettings } from '../../../base/settings';
import { resumeOfSession, resumeOfWorkspace } from '../../../mode/resume';
import { logText, writeLog } from '../../../mode/write-log';
import { callingKeys } from '../../../output/deliver';
import { warn, type Call } from '../call';
import { rootOf, sessionOf } from '../session-choice';

export async function runLog(call: Call): Promise<void> {
  const view = await sessionOf(call);
  if (call.flag('stdout')) {
    const text = logText(view);
    return call.answer({ text }, text);
  }
  const root = view.root ?? rootOf();
  const written = writeLog(root, view, loadSettings(root).settings);
  call.answer(written, [`Wrote the log of "${view.title}" to ${written.path}.`, ...written.notes].join('\n'));
}

export async function runResume(call: Call): Promise<void> {
  if ((call.text('session') ?? call.text('transcript')) !== undefined) {
    const resume = resumeOfSession(await sessionOf(call));
    return call.answer(resume, resume.text);
  }
  const { settings, problems } = loadSettings(rootOf());
  problems.forEach(warn);
  const resume = await resumeOfWorkspace(rootOf(), settings, callingKeys());
  call.answer(resume, resume.text);
}
