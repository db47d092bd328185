import type { DoctorReport } from '../../protocol';
import { groupBy } from '../../support/collections';

/** One report for a window of several folders. Each path then starts with its folder's name. */
export function mergeDoctorReports(
  parts: readonly { readonly folder: string; readonly report: DoctorReport }[],
): DoctorReport {
  if (parts.length === 1 && parts[0]) return parts[0].report;
  const sum = (pick: (report: DoctorReport) => number | undefined): number =>
    parts.reduce((total, { report }) => total + (pick(report) ?? 0), 0);
  const sumEach = (pick: (report: DoctorReport) => Readonly<Record<string, number>>): Record<string, number> =>
    Object.fromEntries(
      parts.flatMap(({ report }) => Object.keys(pick(report))).map((key) => [key, sum((report) => pick(report)[key])]),
    );
  const sections = parts.flatMap(({ folder, report }) =>
    report.sections.map((section) => ({
      ...section,
      items: section.items.map((item) => ({ ...item, file: item.file && `${folder}/${item.file}` })),
    })),
  );
  return {
    version: 1,
    files: sum(({ files }) => files),
    dialects: sumEach(({ dialects }) => dialects),
    assets: sumEach(({ assets }) => assets),
    dbtProjects: parts.flatMap(({ folder, report }) =>
      report.dbtProjects.map((project) => ({
        ...project,
        folder: project.folder === '.' ? folder : `${folder}/${project.folder}`,
      })),
    ),
    completeness: {
      complete: sum(({ completeness }) => completeness.complete),
      total: sum(({ completeness }) => completeness.total),
    },
    sections: [...groupBy(sections, ({ id }) => id).values()].flatMap((same) =>
      same[0] ? [{ ...same[0], items: same.flatMap(({ items }) => items) }] : [],
    ),
  };
}
