// A folder imports only from the rows above its own. docs/maintainers.md says what each is for.
const ROWS = [
  ['base', 'secrets'],
  ['commands'],
  ['agents'],
  ['rules'],
  ['record'],
  ['health', 'output', 'install'],
  ['anchor'],
  ['handoff'],
  ['transfer', 'timeline'],
  ['mode', 'model'],
  ['recall', 'review'],
  ['actions'],
  ['surfaces'],
];
/** The code that decides. It does no I/O, and imports no code that does. */
const PURE = [
  '(secrets|commands|rules|handoff/draft|surfaces/webview)/',
  'base/(errors|json|markdown|paths|shell|text|time)[.]',
  'agents/(events|hook-dialect|loader|parsing)[.]',
  'record/(canary|clean|corrections|detect|fold.*|history|runs|session|task|usage-limit)[.]',
  'health/(advice|assess|causes|context|health|recovery|signal-kinds|status|tripwires)[.]',
  'output/answers[.]',
  'anchor/(anchor|intent|plan|plan-choice)[.]',
  'handoff/(model|parse|render|substance|validate)[.]',
  'transfer/transfer[.]',
  'review/(answer|prompt|wording)[.]',
  'timeline/(fill|insights|insights-wording|messages|scale|wording)[.]',
  'mode/(parse-log|session-log|wording)[.]',
  'recall/(dialogue|page-message|passages|rank|search|shortlist|synonyms|terms|vocabulary|wording)[.]',
].map((pattern) => `^src/${pattern}`);

const folders = (names) => `^src/(${names.join('|')})/`;

const layerRules = ROWS.flatMap((row, index) =>
  row.map((folder) => ({
    name: `layer-${folder}`,
    severity: 'error',
    from: { path: folders([folder]) },
    to: {
      path: '^src/',
      pathNot: folders([folder, ...ROWS[0], ...ROWS.slice(0, index).flat()]),
      dependencyTypesNot: ['type-only'],
    },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    {
      name: 'pure-code-does-no-io',
      severity: 'error',
      from: { path: PURE },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?(path|crypto|util|string_decoder)$' },
    },
    {
      name: 'pure-code-imports-pure-code',
      severity: 'error',
      from: { path: PURE },
      to: { path: '^src/', pathNot: PURE, dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'only-the-editor-imports-vscode',
      severity: 'error',
      from: { pathNot: '^src/surfaces/editor/' },
      to: { path: '(^|/)vscode(/|$)' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
