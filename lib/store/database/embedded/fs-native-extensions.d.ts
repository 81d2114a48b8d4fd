// Version 1.6 has types of its own, but its binary crashes Node 20 on load.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number): boolean;
  export function waitForLock(fd: number): Promise<void>;
}
