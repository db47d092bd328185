export interface Target {
  readonly entry: string;
  /** Relative to the output folder. */
  readonly output: string;
  readonly platform: 'node' | 'browser';
}

export const TARGETS: readonly Target[] = [
  { entry: 'src/index.ts', output: 'index.js', platform: 'node' },
  { entry: 'src/cli/launcher.ts', output: 'cli.js', platform: 'node' },
  { entry: 'src/cli/main.ts', output: 'headwater.js', platform: 'node' },
  { entry: 'src/server/main.ts', output: 'server.js', platform: 'node' },
  { entry: 'src/extension/extension.ts', output: 'extension.js', platform: 'node' },
  { entry: 'src/server/warehouse-process.ts', output: 'warehouse.js', platform: 'node' },
  { entry: 'src/warehouse/snowflake/driver-process.ts', output: 'snowflake-driver.js', platform: 'node' },
  { entry: 'webview/main.ts', output: 'webview/main.js', platform: 'browser' },
  { entry: 'webview/worker.ts', output: 'webview/worker.js', platform: 'browser' },
  { entry: 'media/panel.css', output: 'webview/panel.css', platform: 'browser' },
];
