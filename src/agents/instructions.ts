/** Which instruction files an agent loads. Paths use forward slashes. */
export interface Instructions {
  /** The workspace file to write a standing instruction into. */
  mainFile: string;
  /** Looked for in each folder on the way down to the session's. Of each group, only the first that exists is loaded. */
  inEachFolder: string[][];
  /** Whether that way starts above the repository too. */
  readsAboveRepository: boolean;
  /** Whether a subfolder's file is loaded once the agent works there. */
  readsSubfolders: boolean;
  /** A workspace folder of further files, and the front matter key that limits one to some paths. */
  ruleFolder?: { path: string; suffix: string; scopeKey: string; appliesWithoutScope: boolean };
  /** In the agent's data folder; the first that exists is loaded. */
  userFiles: string[];
  /** Whether `@path` pulls in another file. */
  imports: boolean;
}
