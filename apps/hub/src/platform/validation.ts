import { type ArgumentMetadata, StandardSchemaValidationPipe } from '@nestjs/common';
import { invalidRequest, Refusal } from './refusal.js';

/** Checks every argument that names a schema. No body at all is read as an empty one. */
export class ValidationPipe extends StandardSchemaValidationPipe {
  constructor() {
    super({ exceptionFactory: invalidRequest });
  }

  /** Nest would silently drop a role called `constructor`. The JSON parser already refuses the keys that could do harm. */
  protected override stripProtoKeys(): void {
    return;
  }

  override transform<Value>(value: Value, metadata: ArgumentMetadata): Promise<Value> {
    const checked = super.transform(metadata.type === 'body' && value === undefined ? ({} as Value) : value, metadata);
    if (metadata.type !== 'param') return checked;
    // A part of the path is checked alone, so its schema does not know its name.
    return checked.catch((thrown: unknown) => {
      if (!(thrown instanceof Refusal)) throw thrown;
      const { errors = [] } = thrown.extras;
      throw invalidRequest(errors.map(({ message }) => ({ path: [metadata.data ?? 'path'], message })));
    });
  }
}
