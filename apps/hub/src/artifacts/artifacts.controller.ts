import * as Api from '@leeway/protocol';
import { Body, Controller, Get, Param, Put, Query } from '@nestjs/common';
import { Endpoint } from '../access/endpoint.js';
import { Artifacts } from './artifacts.service.js';

const ArtifactId = (): ParameterDecorator => Param('id', { schema: Api.artifactIdSchema });

/** An artifact's id is the hash of its bytes, so only those who had it, or can read its task, can ask for it. */
@Controller('v1/artifacts')
export class ArtifactsController {
  constructor(private readonly artifacts: Artifacts) {}

  @Put(':id')
  @Endpoint({
    summary: 'Upload the next chunk of a git bundle or a patch',
    allow: ['owner', 'lead', 'machine'],
    answer: Api.artifactReceiptSchema,
  })
  put(
    @ArtifactId() id: string,
    @Body({ schema: Api.artifactChunkSchema }) chunk: Api.ArtifactChunk,
  ): Promise<Api.ArtifactReceipt> {
    return this.artifacts.put(id, chunk);
  }

  @Get(':id')
  @Endpoint({
    summary: 'Download a chunk of a git bundle or a patch',
    allow: ['owner', 'lead', 'reader', 'machine'],
    answer: Api.artifactChunkSchema,
  })
  get(
    @ArtifactId() id: string,
    @Query({ schema: Api.artifactQuerySchema }) { offset }: Api.ArtifactQuery,
  ): Promise<Api.ArtifactChunk> {
    return this.artifacts.chunk(id, offset);
  }
}
