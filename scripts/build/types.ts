import { dirname, join, relative } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../script';
import type { OutputFile } from './bundle';

const SOURCE = join(ROOT, 'src');

/** The library's declarations: index.d.ts and only those that it leads to. */
export function libraryTypes(): OutputFile[] {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);
  const entry = join(SOURCE, 'index.ts');
  const program = ts.createProgram([entry], {
    ...options,
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
  });

  const files: OutputFile[] = [];
  const reached = new Set([program.getSourceFile(entry)]);
  for (const source of reached) {
    if (!source) throw new Error('A file that the library imports is missing.');
    program.emit(source, (path, contents) => {
      files.push({ path: join('types', relative(SOURCE, path)), contents });
      for (const { fileName } of ts.preProcessFile(contents).importedFiles) {
        const base = join(dirname(path), fileName);
        reached.add(program.getSourceFile(`${base}.ts`) ?? program.getSourceFile(join(base, 'index.ts')));
      }
    });
  }
  return files;
}
