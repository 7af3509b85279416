/** How many items each list of a session keeps. A handoff reads the whole transcript, and has no such bounds. */
export const KEEP = {
  firstUserWords: 5,
  userWords: 40,
  replies: 5,
  filesEdited: 500,
  documentsRead: 100,
  workedIn: 8,
  actions: 60,
  running: 200,
  todos: 100,
  intentBlocks: 6,
  compactions: 200,
  detections: 50,
  turnLog: 6000,
  largestResults: 10,
  undo: 10,
};

/** How many characters each text of a session keeps. */
export const LENGTH = {
  latestPrompt: 20_000,
  firstPrompts: 6000,
  earlierWords: 1500,
  question: 400,
  reply: 3000,
  summary: 40_000,
  plan: 30_000,
  intentBlock: 4000,
  command: 1000,
  path: 1000,
  line: 200,
  turnPrompt: 140,
};

/** Appends, and drops the oldest item beyond `limit`. */
export function keepLatest<Item>(list: Item[], item: Item, limit: number): void {
  list.push(item);
  if (list.length > limit) list.shift();
}
