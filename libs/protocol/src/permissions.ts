import type { Permission } from './primitives.js';

const WIDTH: Record<Permission, number> = { 'read-only': 0, edit: 1, full: 2 };

export const DEFAULT_PERMISSION: Permission = 'edit';

export function narrowerPermission(one: Permission, other: Permission): Permission {
  return WIDTH[one] <= WIDTH[other] ? one : other;
}
