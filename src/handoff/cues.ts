// How people phrase the things that a successor needs. These only rank and sort sentences; they prove nothing.

const anyOf = (...phrases: string[]): RegExp =>
  new RegExp(`\\b(?:${phrases.join('|').replaceAll("'", "['’]")})\\b`, 'i');

export const DECISION = anyOf(
  'because|instead|rather than|so that|the reason|root cause|caused by|due to|on purpose|deliberately|intentional(?:ly)?',
  "decid(?:ed|ing)|decision|chose|opted|going with|went with|kept|keeping|trade-?offs?|that's why|which is why|since",
  'the (?:key |real |right |actual |main )?(?:fix|issue|problem|bug|cause|solution|approach|catch|difference) (?:is|was)',
  'recommend(?:ed|ation)?|safer|simpler|to avoid|on balance|by design',
);

export const OPEN_WORK = anyOf(
  "still|not yet|haven't|hasn't|have not|has not|did not|didn't|remain(?:s|ing)?|left (?:to|as|it|the)|pending|todo|follow-?ups?",
  'open questions?|unresolved|untested|uncommitted|unpushed|not (?:committed|pushed|merged|run|tested|verified|covered|implemented)',
  'known (?:issue|limitation)s?|limitations?|caveats?|blocked|blockers?|missing|gaps?|risks?|needs? to be|temporar(?:y|ily)|dead code',
  'workaround|for now|note that|worth noting|next(?!,? I)|could (?:leave|cause|break)|also (?:calls|uses|affects|needs)',
);

export const OUT_OF_SCOPE = anyOf(
  'out of scope|out-of-scope|outside (?:the|this) scope|unrelated to (?:this|my|our|the)|pre-?existing|separate (?:pr|issue|task|change|ticket)',
);

export const DEAD_END = anyOf(
  "(?:did|does|would|will)(?: not|n't) (?:work|help)|did(?: not|n't) (?:fix|solve)|won't work|no effect|dead end|red herring|ruled? out|rules out",
  'revert(?:ed|ing)|roll(?:ed|ing) back|back(?:ed|ing) out|abandon(?:ed|ing)|gave up|(?:I|we) (?:first |also )?tried|(?:first|previous|earlier) attempt',
  "(?:is|was)(?: not|n't) the (?:cause|problem|issue|culprit)|misdiagnos\\w+|false (?:lead|alarm)|wrong approach",
);

export const OBSTACLE = anyOf(
  "cannot|can't|couldn't|could not|unable to|not possible|no (?:direct |supported )?(?:way|path)|unsupported|not supported",
  "does(?: not|n't) (?:\\w+ )?(?:support|exist|allow|accept|expose|matter)|reject(?:s|ed)|refus(?:es|ed)|fail(?:s|ed)|enforces|forbids?|prohibits?",
  'turns? out|turned out|actually|requires',
);

export const CORRECTION = anyOf(
  'I was (?:wrong|mistaken|incorrect)|my (?:mistake|bad|error)|I mis(?:read|understood|applied|diagnosed|spoke|stated|took)',
  '(?:my|the) (?:earlier|previous|initial|original) (?:claim|statement|answer|analysis|diagnosis|theory|assumption|hypothesis|fix)',
  'I (?:incorrectly|wrongly|mistakenly)|I stand corrected|scratch that|(?:small|one|a) correction to|(?:that|which|this) was (?:wrong|incorrect)|I assumed|I (?:do not|don.t) have (?:any )?(?:\\w+ )?evidence|I retract',
);

export const CONCESSION = anyOf("you(?:'re| are| were) (?:absolutely )?(?:right|correct)|good catch|I apologi[sz]e");

export const REVERSAL = anyOf(
  "not|\\w+n't|no longer|never|instead|rather|actually|wrong|incorrect|remov(?:e|ed|ing)|revert(?:ed|ing)?|undo|drop(?:ped)?|better|cleaner",
);

export const RESULT = anyOf(
  'pass(?:es|ed|ing)?|green|succe(?:eded|ssfully)|verified|confirmed|merged|pushed|committed|opened|deployed|released|fixed|created|added|removed|closed|filed|now',
);

export const NEXT_STEP = anyOf(
  'next steps?|next(?:,| I| we| is)|(?:is|are|comes?|up) next(?! to)|want me to|would you like|shall I|should I|do you want|if you want|I can (?:also|now)',
  "you(?:'ll| will)? (?:need to|should|can now)|please|to do next|ready (?:to|for)",
);

export const NARRATION =
  /^(?:(?:ok(?:ay)?|good|great|perfect|excellent|now|next|first|then|right)[,.!]? )*(?:let me|let['’]s|I['’]ll|I will|I need to|I['’]m (?:going to|now|checking|reading|running|looking)|now (?:I|let|update|add|run|fix))\b/i;

export const PASS_CLAIM =
  /\b(?:tests?|specs?|suite|checks)\b[^.!?\n]{0,30}\b(?:pass(?:es|ed|ing)?|green|succeed(?:ed)?)\b|\b(?:pass(?:es|ed)|passing) all\b[^.!?\n]{0,20}\btests\b/i;

export const HEDGE = anyOf(
  "not|n't|no|never|if|until|once|should|would|whether|ensure|make sure|fail\\w*|verify|check",
);

export const CRITERION = anyOf(
  'make sure|ensure|must|done when|acceptance|success criteria|definition of done|should (?:still )?(?:pass|return|be able)',
  'until (?:all|the|it|they)|verify that|needs? to (?:pass|work)',
);

export const STIPULATION = anyOf("must|never|always|should(?: not|n't)|do not|don't|by default");

export const SPECULATION = anyOf('likely|probably|presumably|possibly|perhaps|might|I suspect|my guess|smoking gun');

export const WAITING = anyOf(
  'still (?:running|returning|progressing|passing|working|waiting|active|going|in progress)|waiting (?:for|on)',
);
