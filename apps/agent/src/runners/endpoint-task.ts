// A program of its own, so that a request to a model outlives the agent like any other task.
import { json } from 'node:stream/consumers';
import { runEndpoint } from '@leeway/harness';
import type { Outcome } from '@leeway/protocol';

export interface EndpointInput {
  url: string;
  model: string;
  prompt: string;
}

export type EndpointMessage = { text: string } | { outcome: Outcome; retryAfterMs: number | null };

function say(message: EndpointMessage): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

const { url, model, prompt } = (await json(process.stdin)) as EndpointInput;
const apiKey = process.env.LEEWAY_ENDPOINT_KEY;
say(await runEndpoint({ url, model, apiKey }, { prompt, model, onText: (text) => say({ text }) }));
