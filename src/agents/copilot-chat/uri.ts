import { asObject, asString } from '../../base/json';

/** The path that a file or remote URI names on its own machine, from its text or its serialised form. */
export function pathOfUri(uri: unknown): string | undefined {
  const { scheme, authority, path } = typeof uri === 'string' ? parseUri(uri) : asObject(uri);
  if (typeof path !== 'string' || !path || (scheme !== 'file' && scheme !== 'vscode-remote')) return undefined;
  if (/^\/[a-z]:/i.test(path)) return path.slice(1).replaceAll('/', '\\');
  const server = scheme === 'file' ? asString(authority) : undefined;
  return server ? `//${server}${path}`.replaceAll('/', '\\') : path;
}

function parseUri(text: string): { scheme?: string; authority?: string; path?: string } {
  const [, scheme, authority, path = ''] = /^([\w+.-]+):\/\/([^/]*)([^?#]*)/.exec(text) ?? [];
  try {
    return { scheme, authority, path: decodeURIComponent(path) };
  } catch {
    return { scheme, authority, path };
  }
}
