// The module that scripts/web.sh builds from the crate in unpack/.

export default function init(options: { module_or_path: ArrayBuffer }): Promise<unknown>;
export function unxz(packed: Uint8Array): Uint8Array<ArrayBuffer>;
