// The loader of every agent that keeps a JSONL or JSON file for each session.
import { readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { attempt, causeOf, errorCode } from '../../base/errors';
import { readTextIfPresent } from '../../base/files';
import type { Listing, Loader } from '../loader';
import { describeFile, readTail } from './head';
import type { Layout, Parser, ReadText } from './parser';
import { openFile } from './reading';
import { fileStamp, withSource } from './source';

const readNeighbour: ReadText = (path) => attempt(() => readTextIfPresent(path));

export function fileLoader(parser: Parser, layout: Layout): Loader & { parser: Parser } {
  const list = (home: string): Listing => listFiles(home, layout.paths);
  return {
    parser,
    list,
    homeOf(file) {
      const names = file.split(sep);
      const fits = (patterns: RegExp[]): boolean =>
        patterns.every((pattern, index) => pattern.test(names.at(index - patterns.length) ?? ''));
      return layout.paths.find(fits)?.reduce((path) => dirname(path), file);
    },
    recognise: (file, records) => (parser.recognises(records) ? file : undefined),
    stamp: fileStamp,
    watchPaths: (file) => [file],
    idOf: layout.idFromPath,
    describe: (file) => withSource(file, fileStamp(file).size, (source) => describeFile(source, parser)),
    open: (file, cursor) => openFile({ file, parser, list }, cursor),
    tail: (file) => withSource(file, fileStamp(file).size, (source) => readTail(source, parser)),
    foldersOf: (file) => layout.foldersOf?.(file, readNeighbour) ?? [],
    titleOf: (file, id) => layout.titleOf?.(file, id, readNeighbour),
    isArchived: layout.isArchived,
    beside: layout.beside,
  };
}

function listFiles(home: string, paths: RegExp[][]): Listing {
  const listing: Listing = { places: [], watchPaths: [], problems: [] };
  const descend = (parent: string, remaining: RegExp[][]): void => {
    for (const name of namesIn(parent, listing)) {
      const rests = remaining.filter(([pattern]) => pattern?.test(name)).map((patterns) => patterns.slice(1));
      if (rests.some((rest) => rest.length === 0)) listing.places.push(parent + sep + name);
      else if (rests.length > 0) descend(join(parent, name), rests);
    }
  };
  descend(home, paths);
  return listing;
}

/** A folder that cannot be read is a problem, and one that can is watched. */
export function namesIn(folder: string, listing: Listing): string[] {
  try {
    const names = readdirSync(folder);
    listing.watchPaths.push(folder);
    return names;
  } catch (error) {
    const isAbsent = errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
    if (!isAbsent) listing.problems.push(`Cannot read ${folder}: ${causeOf(error)}.`);
    return [];
  }
}
