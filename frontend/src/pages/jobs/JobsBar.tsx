export function JobsBar() {
  return null;
}
