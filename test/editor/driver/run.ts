import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';

export const DRIVER_FOLDER = vscode.extensions.getExtension('context-surf.test-driver').extensionPath;

/** What the harness tells the driver: the sandbox, where to report, and where the window's debugging port is. */
export const RUN = JSON.parse(readFileSync(join(DRIVER_FOLDER, 'run.json'), 'utf8'));
