import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The folder that holds package.json, whether this code runs from its source or from the bundle. */
export const packageRoot: string = dirname(createRequire(import.meta.url).resolve('#package'));
