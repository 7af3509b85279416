// A folder imports only from the rows above its own. docs/architecture.md says what each is for.
const PURE = [
  ['text'],
  ['base'],
  ['secrets', 'canary'],
  ['record'],
  ['rules', 'output'],
  ['session'],
  ['agents'],
  ['health'],
  ['anchor'],
  ['handoff', 'mode'],
  ['transfer', 'timeline'],
];
const NODE = [['storage'], ['workspace'], ['tracking', 'install'], ['actions'], ['tools']];
const SURFACES = [['hook', 'mcp', 'cli', 'webview', 'editor']];
const ROWS = [...PURE, ...NODE, ...SURFACES];

const folders = (names) => `^src/(${names.join('|')})/`;

const layerRules = ROWS.flatMap((row, index) =>
  row.map((folder) => ({
    name: `layer-${folder}`,
    severity: 'error',
    from: { path: folders([folder]) },
    to: { path: '^src/', pathNot: folders([folder, ...ROWS.slice(0, index).flat()]) },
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
      from: { path: folders([...PURE.flat(), 'webview']) },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?(path|crypto|util|string_decoder)$' },
    },
    {
      name: 'only-the-editor-imports-vscode',
      severity: 'error',
      from: { pathNot: '^src/editor/' },
      to: { path: '(^|/)vscode(/|$)' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
