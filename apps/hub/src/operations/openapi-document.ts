import { VERSION } from '@leeway/home/version';
import { problemSchema } from '@leeway/protocol';
import { type INestApplication, Injectable } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { z } from 'zod';

/** Generated from the routes' own zod schemas, when first asked for. */
@Injectable()
export class OpenApiDocument {
  private app!: INestApplication;
  private document?: OpenAPIObject;

  describe(app: INestApplication): void {
    this.app = app;
  }

  get(): OpenAPIObject {
    return (this.document ??= this.generate());
  }

  private generate(): OpenAPIObject {
    const head = new DocumentBuilder()
      .setTitle('Leeway')
      .setDescription(
        'Each operation lists the kinds of token it takes in `x-tokens`. Every POST honours `Idempotency-Key`.',
      )
      .setVersion(VERSION)
      .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'opaque' })
      .build();
    const Problem = z.toJSONSchema(problemSchema, { target: 'openapi-3.0' }) as object;
    return SwaggerModule.createDocument(this.app, {
      ...head,
      components: { ...head.components, schemas: { Problem } },
    });
  }
}
