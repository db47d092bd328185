import { dataQuery } from '../host';
import type { ProjectInfo } from '../types';
import { targetFolder } from './artifacts';
import { installFolder, missingPackages, packagesOf, projectName } from './packages';
import { profileOf } from './target';

export const projectInfo = dataQuery('projectInfo', (host, root): ProjectInfo => {
  const packages = packagesOf(host, root);
  const { target, targets, dialect } = profileOf(host, root);
  const sourceFolders = packages.flatMap(({ paths }) => paths.filter(({ role }) => role !== 'docs'));
  return {
    name: projectName(host, root),
    dialect,
    target,
    targets,
    packages: packages.map(({ name, folder }) => ({ name, folder })),
    missingPackages: missingPackages(host, root).map(({ name }) => name),
    folders: [...sourceFolders.map(({ folder }) => folder), installFolder(host, root), targetFolder(host, root)],
  };
});
