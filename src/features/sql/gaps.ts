import type { Scope } from '../../lineage/types';
import { sentence } from '../../support/words';
import type { Span } from '../../text/span';
import type { Unit } from '../document';

interface ExplainedGap {
  readonly span: Span;
  readonly reason: string;
  readonly remedy: string | undefined;
}

/** A scope's gaps, each with the template's own reason where it is a hole. */
export function gapsOf({ fragment }: Unit, scope: Scope): ExplainedGap[] {
  return scope.gaps.map(({ span, reason, hole }) => {
    const cause = hole === undefined ? undefined : fragment.holes[hole];
    return { span, reason: sentence(cause?.reason ?? reason), remedy: cause?.remedy && sentence(cause.remedy) };
  });
}
