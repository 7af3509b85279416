import { resolve } from 'node:path';

/** This code runs as `dist/cli/main.js`. */
export const PACKAGE_FOLDER = resolve(__dirname, '..', '..');
