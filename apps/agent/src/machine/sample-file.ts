import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf } from '../platform/sentence.js';
import type { MachineReading } from './host-sampler.js';

/** What a file leaves out is that of a calm workstation, so `{}` is enough. */
const sampleFileSchema = z.strictObject({
  processors: z.number().positive().default(8),
  load: z.number().min(0).default(0.1),
  memoryMiB: z.number().positive().default(16_384),
  availableMiB: z.number().min(0).default(12_288),
  stallPercent: z.number().min(0).max(100).default(0),
});

/** A made-up machine, so that a demo or a test does not depend on how busy the real one is. */
export async function readSampleFile(file: string): Promise<MachineReading> {
  try {
    return sampleFileSchema.parse(JSON.parse(new TextDecoder().decode(await readFile(file))));
  } catch (cause) {
    const mistake = cause instanceof z.ZodError ? z.prettifyError(cause).replace(/\s+/g, ' ') : messageOf(cause);
    throw new Error(`${file} is not a sample: ${mistake}`, { cause });
  }
}
