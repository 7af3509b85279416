// A question is seldom worded as its answer was. These are the everyday words of software work that stand for each other.
import { stemmer } from 'stemmer';

const GROUPS = `
  drop remove delete discard abandon revert
  choose chose chosen pick decide prefer
  error fail failure broke broken crash
  bug problem issue wrong
  fix solve resolve
  store save keep kept persist
  write wrote written
  run ran execute
  find found discover
  build built compile
  add create introduce
  change modify update
  replace switch instead
  disable off
  check verify validate
  show display print
  folder directory
  address url endpoint
  setting option flag config
  ticket issue
  limit maximum cap
  big large huge
  start begin launch
  skip ignore exclude
  name call rename`
  .trim()
  .split('\n')
  .map((line) => line.trim().split(' '));

export function synonymsOf(stem: string): string[] {
  return GROUPS.filter((group) => group.some((word) => stemmer(word) === stem)).flat();
}
