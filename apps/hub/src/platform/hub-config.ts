/** What this hub was started with, checked once at boot. */
export abstract class HubConfig {
  abstract readonly host: string;
  abstract readonly loopbackOnly: boolean;
  abstract readonly scheme: 'http' | 'https';
  /** The certificate it made for itself, which clients pin. Null with none, or with the owner's. */
  abstract readonly ownCertificate: string | null;
  /** Where others reach it, when that is not its own address. */
  abstract readonly publicUrl: string | null;
  abstract readonly allowedHosts: readonly string[];
  abstract readonly redisUrl: string | null;
  /** The hub's own folder in the home. */
  abstract readonly folder: string;
  abstract readonly assetsFolder: string;
  abstract readonly simulated: boolean;
}
