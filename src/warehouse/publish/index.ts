import type { PublishItem, PublishReport, PublishRequest } from '../../protocol';
import { failedWith, WarehouseError } from '../errors';
import type { RestClient } from '../rest-client';
import type { SyncOptions } from '../sync';
import { endpointPlan } from './endpoint';
import type { Plan } from './plan';
import { snowflakePlan } from './snowflake';
import { unityCatalogPlan } from './unity-catalog';

/** After this many steps in a row have run out of tries or time, the rest would fare no better. */
const MAX_STALLS = 3;

/** Sends lineage one step at a time, and says how each went. A dry run makes no request. */
export async function publishLineage(request: PublishRequest, options: SyncOptions): Promise<PublishReport> {
  const plan = planFor(request, options);
  const { dryRun } = request;
  const report = { version: 1, dryRun, destination: plan.destination } as const;
  const notes = [...request.lineage.notes, ...plan.notes];
  if (dryRun || !plan.steps.some(({ send }) => send)) {
    const items = plan.steps.map(({ send, ...step }): PublishItem => ({
      status: send ? 'planned' : 'skipped',
      ...step,
    }));
    return { ...report, items, notes };
  }
  const { items, stopped } = await carryOut(plan, await plan.connect(), options);
  return { ...report, items, notes: stopped ? [...notes, stopped] : notes };
}

function planFor(request: PublishRequest, options: SyncOptions): Plan {
  const [, kind, name] = /^([a-z]+)(?::(.*))?$/is.exec(request.connection.trim()) ?? [];
  switch (kind?.toLowerCase()) {
    case 'snowflake':
      return snowflakePlan(name || undefined, request.lineage, options);
    case 'databricks':
      return unityCatalogPlan(name || undefined, request.lineage, options);
    case 'openlineage':
      return endpointPlan(options.user.variables.OPENLINEAGE_URL, request, options);
    case 'http':
    case 'https':
      return endpointPlan(request.connection.trim(), request, options);
    default:
      throw new WarehouseError(
        'configuration',
        "Publish to an endpoint's http(s):// URL, snowflake:NAME or databricks:PROFILE.",
      );
  }
}

async function carryOut(
  { steps, grant }: Plan,
  client: RestClient,
  { progress }: SyncOptions,
): Promise<{ items: PublishItem[]; stopped?: string }> {
  const items: PublishItem[] = [];
  let stopped: string | undefined;
  let stalls = 0;
  for (const { title, message, send } of steps) {
    if (!send || stopped) {
      items.push(send ? { status: 'unsent', title } : { status: 'skipped', title, message });
      continue;
    }
    progress?.(`${items.length + 1} of ${steps.length}`);
    try {
      await send(client);
      items.push({ status: 'sent', title, message });
      stalls = 0;
    } catch (error) {
      if (!(error instanceof WarehouseError)) throw error;
      stalls = failedWith(error, 'throttled', 'timeout') ? stalls + 1 : 0;
      stopped = reasonToStop(error, stalls, grant);
      const said = error.kind === 'cancelled' ? 'Cancelled, so it may or may not have arrived.' : error.message;
      items.push({ status: 'failed', title, message: said });
    }
  }
  return { items, stopped };
}

function reasonToStop({ kind }: WarehouseError, stalls: number, grant: string | undefined): string | undefined {
  if (kind === 'cancelled') return 'Cancelled. What was already sent stays there.';
  if (kind === 'denied' && grant) return `Stopped, since the rest would be refused too. ${grant}`;
  if (stalls >= MAX_STALLS) return 'Stopped, since the server stays busy. Publish again later.';
  return ['sign-in', 'unreachable', 'configuration'].includes(kind)
    ? 'Stopped, since the rest would fail too.'
    : undefined;
}
