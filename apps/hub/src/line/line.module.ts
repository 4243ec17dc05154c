import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { LineReview } from './line-review.js';
import { ReviewTriggers } from './review-triggers.js';

@Module({ imports: [AccountsModule, LifecycleModule], providers: [LineReview, ReviewTriggers] })
export class LineModule {}
