// The errors that users see, and system errors in their words.
/** A bad input or a failed check. The message names the cause and is fit to show as it is. */
export class SurfError extends Error {}

/** A bad call: a wrong flag, or an action that could mean several sessions. */
export class UsageError extends SurfError {}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EDQUOT: 'the disk quota is used up',
  EEXIST: 'it already exists',
  EISDIR: 'it is a folder',
  ELOOP: 'it is a symbolic link that cannot be followed',
  ENOENT: 'no such file or folder',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'a part of the path is not a folder',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Why something failed, in a user's words, without the path. */
export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[errorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}

/** The cause, with the path where the system named one. */
export function describeError(error: unknown): string {
  const known = (errorCode(error) ?? '') in SYSTEM_CAUSES;
  const path = known && error instanceof Error && 'path' in error ? error.path : undefined;
  return typeof path === 'string' ? `${path}: ${causeOf(error)}` : causeOf(error);
}

/** Undefined when it throws, for a read whose failure only means that there is nothing to find. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
