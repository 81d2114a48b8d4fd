import { useProject } from '@/components/api/project-context.tsx';

export function useMayReview(): boolean {
  const { role } = useProject();
  return role === 'admin' || role === 'reviewer';
}
