import { type ArgumentMetadata, StandardSchemaValidationPipe } from '@nestjs/common';
import { invalidRequest } from './refusal.js';

/** Checks every argument that names a schema. No body at all is read as an empty one. */
export class ValidationPipe extends StandardSchemaValidationPipe {
  constructor() {
    super({ exceptionFactory: invalidRequest });
  }

  override transform<Value>(value: Value, metadata: ArgumentMetadata): Promise<Value> {
    return super.transform(metadata.type === 'body' && value === undefined ? ({} as Value) : value, metadata);
  }
}
