import { MINUTE_MS } from '@leeway/protocol';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FleetHub } from '../../support/fleet-member.js';
import { Crowd, type Traffic } from './crowd.js';
import { type Figure, median, percentile, rounded } from './figures.js';
import { type Rig, type Row, SETTLE_MS } from './row.js';
import { REPORT_EVERY_MS } from './stand-in.js';

const ROUNDS = 4;
/** As agents report: the load changes every time, and a reading comes with each five-minute poll. */
const USUAL_MIX = (5 * MINUTE_MS) / REPORT_EVERY_MS;
const EVERY_REPORT = 1;

async function startCrowd(rig: Rig, size: number): Promise<{ hub: FleetHub; crowd: Crowd }> {
  const hub = await rig.fleet.addHub();
  const crowd = new Crowd(hub);
  rig.atEnd(() => crowd.stop());
  await Promise.all([crowd.growTo(size), sleep(SETTLE_MS)]);
  return { hub, crowd };
}

async function warmedUp(crowd: Crowd, reportsPerReading: number): Promise<Traffic> {
  await crowd.report(1, reportsPerReading);
  return crowd.report(ROUNDS, reportsPerReading);
}

function delivery(measure: string, tookMs: number[], traffic: Traffic, targets: Pick<Figure, 'must' | 'aim'>): Figure {
  const spread = (times: number[]) =>
    `median ${rounded(median(times))} ms, p99 ${rounded(percentile(times, 99))} ms and worst ${rounded(Math.max(...times))} ms`;
  return {
    measure: `${measure}: report to subscriber, p99`,
    value: percentile(tookMs, 99),
    unit: ' ms',
    ...targets,
    beside:
      `${traffic.loadMs.length} loads, ${spread(traffic.loadMs)}; ` +
      `${traffic.readingMs.length} stored readings, ${spread(traffic.readingMs)}; ` +
      `the hub used ${rounded(traffic.processorPercent)}% of a core and ${rounded(traffic.residentMB)} MB`,
  };
}

function usualDelivery(size: string, traffic: Traffic, targets: Pick<Figure, 'must' | 'aim'>): Figure {
  return delivery(`${size} machines, the usual mix`, [...traffic.loadMs, ...traffic.readingMs], traffic, targets);
}

function growth(measure: string, few: number, many: number, unit: string): Figure {
  const beside = `${rounded(many)}${unit} against ${rounded(few)}${unit}`;
  return { measure: `${measure}, 1,000 machines against 100`, value: many / few, unit: '×', must: 12, aim: 10, beside };
}

/** One hub, grown from 100 machines to 1,000, and then killed. */
export const thousandMachines: Row = {
  needs: [],
  async *measure(rig) {
    const { hub, crowd } = await startCrowd(rig, 100);
    const few = await warmedUp(crowd, USUAL_MIX);
    await crowd.growTo(1000);
    const many = await warmedUp(crowd, USUAL_MIX);
    yield usualDelivery('1,000', many, { must: 100 });
    yield growth("The hub's processor time", few.processorPercent, many.processorPercent, '% of a core');
    yield growth("The hub's memory", few.residentMB, many.residentMB, ' MB');

    const busy = await warmedUp(crowd, EVERY_REPORT);
    yield delivery('1,000 machines, a new reading in every report', busy.readingMs, busy, { must: 100 });

    await hub.kill();
    const restartedAtMs = performance.now();
    await hub.start();
    const startMs = performance.now() - restartedAtMs;
    yield {
      measure: 'All 1,000 back after kill -9, from starting the hub again',
      value: ((await crowd.allBackSince(restartedAtMs)) - restartedAtMs) / 1000,
      unit: ' s',
      must: 30,
      aim: 10,
      beside: `The hub was listening after ${rounded(startMs / 1000)} s`,
    };
  },
};

export const fiveThousandMachines: Row = {
  needs: [],
  async *measure(rig) {
    const { crowd } = await startCrowd(rig, 5000);
    yield usualDelivery('5,000', await warmedUp(crowd, USUAL_MIX), { aim: 25 });
  },
};
