// What a network adds to the page's types.

/** `count` grids of one step, each row by row: `scale` times each byte. */
interface Grids {
  count: number;
  rows: number;
  columns: number;
  scale: number;
  bytes: Int8Array;
}

/** A network's pictures, with a frame for each step of its run. `Api.Frames` says what they hold. */
interface NetworkView {
  scene: Api.NetworkScene;
  frames: { fields?: Grids; lines?: number[][]; neurons: Grids[]; accuracy?: number; validationAccuracy?: number }[];
  /** Where the next piece starts; null once the run is whole. */
  resume: Api.Resume | null;
  isStopped: boolean;
}

interface Picture {
  /** A network has this in place of `landscape` and `data`, which are then null. */
  network?: NetworkView | null;
}
