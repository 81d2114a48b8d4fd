/** Takes every step of a check, and returns its result. */
export async function runToEnd<Step, Result>(
  steps: AsyncGenerator<Step, Result>,
  onStep?: (step: Step) => void,
): Promise<Result> {
  for (let step = await steps.next(); ; step = await steps.next()) {
    if (step.done) return step.value;
    onStep?.(step.value);
  }
}
