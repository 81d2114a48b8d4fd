import { useProject } from './project-context.tsx';

export function useMayReview(): boolean {
  const { role } = useProject();
  return role === 'admin' || role === 'reviewer';
}
