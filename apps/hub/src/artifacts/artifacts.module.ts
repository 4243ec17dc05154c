import { Module } from '@nestjs/common';
import { ArtifactsController } from './artifacts.controller.js';
import { Artifacts } from './artifacts.service.js';

@Module({ controllers: [ArtifactsController], providers: [Artifacts], exports: [Artifacts] })
export class ArtifactsModule {}
