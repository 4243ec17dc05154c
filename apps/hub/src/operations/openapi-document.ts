import { VERSION } from '@leeway/home/version';
import { type INestApplication, Injectable } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';

/** Generated from the routes' own zod schemas, when first asked for. */
@Injectable()
export class OpenApiDocument {
  private app!: INestApplication;
  private document?: OpenAPIObject;

  describe(app: INestApplication): void {
    this.app = app;
  }

  get(): OpenAPIObject {
    const head = new DocumentBuilder()
      .setTitle('Leeway')
      .setDescription(
        'Each operation lists the kinds of token it takes in `x-tokens`. Every POST honours `Idempotency-Key`.',
      )
      .setVersion(VERSION)
      .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'opaque' })
      .build();
    return (this.document ??= SwaggerModule.createDocument(this.app, head));
  }
}
