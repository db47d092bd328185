import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** A folder under src/ imports only the folders before it. */
const LAYERS = [
  'support',
  'protocol',
  'picture',
  'export',
  'text',
  'dialect',
  'model',
  'jinja',
  'embedded',
  'syntax',
  'lineage',
  'dbt',
  'graph',
  'openlineage',
  'workspace',
  'tags',
  'impact',
  'features',
  'host',
  'warehouse',
  'server',
  'cli',
  'extension',
];
const FIRST_LAYER_WITH_NODE = LAYERS.indexOf('host');
const ENGINE_LAYERS = LAYERS.slice(LAYERS.indexOf('text'));

const NO_VSCODE = { regex: '^vscode$', message: 'Only src/extension may import vscode.' };
const NO_NODE = {
  regex: `^(node:|(${builtinModules.join('|')})$|vscode-language(server|client))`,
  message: 'This layer is free of Node and editor APIs.',
};

function restrictImports(files, patterns) {
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

/** One entry for each depth, since only an import that climbs all the way to src/ names a layer. */
function layerRules(layer, index) {
  const isExtension = layer === 'extension';
  const forbidden = isExtension ? ENGINE_LAYERS : LAYERS.slice(index + 1);
  const message = isExtension
    ? 'The extension imports only support, protocol, picture and export.'
    : `src/${layer} imports only the layers above it.`;
  return [1, 2, 3, 4].map((depth) =>
    restrictImports(
      [`src/${layer}/${'*/'.repeat(depth - 1)}*.ts`],
      [
        { regex: `^(\\.\\./){${depth}}(${forbidden.join('|')})(/|$)`, message },
        ...(isExtension ? [] : [NO_VSCODE]),
        ...(index < FIRST_LAYER_WITH_NODE ? [NO_NODE] : []),
      ],
    ),
  );
}

export default defineConfig(
  { ignores: ['dist', 'out', 'examples', '.vscode-test', '.cache', '**/fixtures'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.mjs'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**/*.ts', 'webview/**/*.ts', 'scripts/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src/**/*.ts', 'webview/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ['test/**/*.ts'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  LAYERS.flatMap(layerRules),
  {
    files: LAYERS.slice(0, FIRST_LAYER_WITH_NODE).map((layer) => `src/${layer}/**/*.ts`),
    rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'require', '__dirname', 'fetch'] },
  },
  restrictImports(
    ['webview/**/*.ts'],
    [
      {
        regex: `/src/(${ENGINE_LAYERS.join('|')})(/|$)`,
        message: 'The panel imports only support, protocol, picture and export.',
      },
      NO_VSCODE,
      NO_NODE,
    ],
  ),
);
