import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import type { CallingLead } from './lead.js';

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  annotations: ToolAnnotations;
  input: Input;
  output: Output;
  answer(input: z.output<Input>, lead: CallingLead, signal: AbortSignal): Promise<z.input<Output>>;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(tool: Tool<Input, Output>): Tool {
  return tool;
}

/** Codex gives up on a tool call after a minute. */
export const LONGEST_WAIT_SECONDS = 50;

export const LOOKS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const ADDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
export const ENDS: ToolAnnotations = { ...ADDS, destructiveHint: true, idempotentHint: true };
