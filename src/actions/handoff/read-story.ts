import { startStory, type Story } from '../../handoff/story';
import { readEvents } from '../../tracking/read-events';

export async function readStory(transcript: string): Promise<Story> {
  const { apply, story } = startStory();
  await readEvents(transcript, apply);
  return story;
}
