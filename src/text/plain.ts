import stripAnsi from 'strip-ansi';

// eslint-disable-next-line no-control-regex -- control characters are what this removes
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text that cannot steer a terminal or reorder a line. Tabs and line feeds stay. */
export function plainText(text: string): string {
  return stripAnsi(text).replace(CONTROLS, '');
}
