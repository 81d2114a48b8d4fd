const QUESTION = 'When does the last ferry leave Northport on Sundays?';

function plan(heading: string, steps: string[]): object {
  const outline = steps.map((step) => `- ${step}`).join('\n');
  const request = `We are working to address the following user request:\n\n${QUESTION}`;
  return {
    role: 'Orchestrator (thought)',
    content: `${heading}\n\n${request}\n\nHere is the plan to follow as best as possible:\n\n${outline}`,
  };
}

/** A run in Magentic-One's format, with two re-plans. */
export const magenticOneLog = {
  question: QUESTION,
  history: [
    { role: 'human', content: QUESTION },
    plan('Initial plan:', [
      'WebSurfer opens the operator website for the Sunday timetable',
      'Assistant checks holiday exceptions',
      'Assistant reports the last departure time to the user',
    ]),
    { role: 'Orchestrator (-> WebSurfer)', content: 'Please find the Sunday timetable.' },
    { role: 'WebSurfer', content: 'The operator website is offline. The harbour archive has the Sunday timetable.' },
    { role: 'Orchestrator (thought)', content: 'Stalled.... Replanning...' },
    plan('New plan:', [
      'WebSurfer opens the harbour archive for the Sunday timetable',
      'Assistant checks holiday exceptions',
      'Assistant reports the last departure time to the user',
    ]),
    { role: 'Orchestrator (-> FileSurfer)', content: 'Please read the downloaded file.' },
    { role: 'FileSurfer', content: 'The file says that holiday exceptions no longer apply.' },
    plan('New plan:', [
      'WebSurfer opens the harbour archive for the Sunday timetable',
      'Assistant reports the last departure time to the user',
    ]),
  ],
};
