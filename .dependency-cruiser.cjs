// A folder imports only from the rows above its own. docs/architecture.md says what each is for.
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
  ['mode'],
  ['actions'],
  ['surfaces'],
];
const PURE = ['secrets', 'rules', 'commands', 'timeline', 'handoff/draft', 'surfaces/webview'];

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
      from: { path: folders(PURE) },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?(path|crypto|util|string_decoder)$' },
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
