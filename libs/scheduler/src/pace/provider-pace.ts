import { PROVIDER_KINDS, PROVIDER_PACE } from '../tuning.js';
import type { Provider, ProviderStanding } from '../types.js';

interface Episode {
  strikes: number;
  atOnce: number;
  struckAtMs: number;
  lastReportAtMs: number;
  pausedUntilMs: number;
}

/** How many tasks each provider may run: halved when it pushes back, and restored one at a time. */
export class ProviderPace {
  private readonly episodes = new Map<string, Episode>();

  /** A rate limit or an overload. Reports of one episode, from however many tasks, are one strike. */
  strike(provider: Provider, nowMs: number, askedMs?: number | null): void {
    const last = this.episodes.get(provider.id);
    if (last && nowMs < Math.max(last.pausedUntilMs, last.struckAtMs + PROVIDER_PACE.shortestEpisodeMs)) {
      const askedUntilMs = Math.min(nowMs + (askedMs ?? 0), last.struckAtMs + PROVIDER_PACE.longestPauseMs);
      last.pausedUntilMs = Math.max(last.pausedUntilMs, askedUntilMs);
      last.lastReportAtMs = nowMs;
      return;
    }
    const strikes = last && !hasRecovered(last, provider, nowMs) ? last.strikes + 1 : 1;
    const pauseMs = askedMs ?? PROVIDER_PACE.firstPauseMs * 2 ** (strikes - 1);
    this.episodes.set(provider.id, {
      strikes,
      atOnce: Math.max(1, Math.floor(this.standing(provider, nowMs).atOnce / 2)),
      struckAtMs: nowMs,
      lastReportAtMs: nowMs,
      pausedUntilMs: nowMs + Math.min(pauseMs, PROVIDER_PACE.longestPauseMs),
    });
  }

  standing(provider: Provider, nowMs: number): ProviderStanding {
    const full = PROVIDER_KINDS[provider.kind].atOnce;
    const episode = this.episodes.get(provider.id);
    if (!episode) return { atOnce: full, pausedUntilMs: null };
    return {
      atOnce: Math.min(full, episode.atOnce + placesRegained(episode, nowMs)),
      pausedUntilMs: nowMs < episode.pausedUntilMs ? episode.pausedUntilMs : null,
    };
  }
}

function placesRegained({ lastReportAtMs }: Episode, nowMs: number): number {
  const pastFirstMs = nowMs - lastReportAtMs - PROVIDER_PACE.firstPlaceAfterMs;
  return pastFirstMs < 0 ? 0 : 1 + Math.floor(pastFirstMs / PROVIDER_PACE.nextPlaceAfterMs);
}

function hasRecovered(episode: Episode, provider: Provider, nowMs: number): boolean {
  const regained = placesRegained(episode, nowMs);
  return regained > 0 && episode.atOnce + regained >= PROVIDER_KINDS[provider.kind].atOnce;
}
