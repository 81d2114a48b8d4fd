// `npm start`: sets the checkout up, then becomes the server, so that a signal to npm reaches whichever is running.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

// In a process group of its own, the set-up can be stopped together with the installer or compiler that it is running.
const setUp = spawn(process.execPath, [fileURLToPath(new URL('prepare.js', import.meta.url))], {
  stdio: ['ignore', 'inherit', 'inherit'],
  detached: true,
});
// On SIGTERM npm lingers to roll back, and would undo the install of a start that follows at once.
const stopSetUp = () => process.kill(-setUp.pid, 'SIGKILL');

for (const signal of SIGNALS) process.on(signal, stopSetUp);
const [status] = await once(setUp, 'exit');
for (const signal of SIGNALS) process.off(signal, stopSetUp);
if (status !== 0) process.exit(status ?? 1);

process.argv.splice(2, 0, 'serve');
await import('../dist/cli.js');
