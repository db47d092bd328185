import { style } from '../output';

export interface Branch {
  readonly label: string;
  /** More lines of the label. */
  readonly continued?: readonly string[];
  readonly children?: readonly Branch[];
}

/** Draws a tree with box lines. It keeps its own stack, since a chain of models can be thousands long. */
export function treeText(root: Branch): string {
  const lines: string[] = [];
  const pending = [{ branch: root, lead: '', indent: '' }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { branch, lead, indent } = next;
    lines.push(style.dim(lead) + branch.label);
    for (const line of branch.continued ?? []) lines.push(style.dim(indent) + line);
    (branch.children ?? []).toReversed().forEach((child, fromLast) => {
      const [fork, rail] = fromLast === 0 ? ['└─ ', '   '] : ['├─ ', '│  '];
      pending.push({ branch: child, lead: indent + fork, indent: indent + rail });
    });
  }
  return lines.join('\n');
}

/** A plain copy needs no comment. */
export function withRole(label: string, role: string): string {
  return role === 'identity' || role === '' ? label : `${label}  ${style.dim(role)}`;
}
