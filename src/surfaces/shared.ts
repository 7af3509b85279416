// One bundle for the surfaces that need nearly all of the code, so that it is shipped once. Each starts only its part.
export const runCommand = (): Promise<unknown> => import('./cli/all');
export const serveEditor = (): Promise<unknown> => import('./editor/worker/thread');
