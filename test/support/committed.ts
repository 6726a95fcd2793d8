/** A worktree in which `work` has been done and committed. */
export async function committed(world, name, work, params = {}) {
  const record = await world.create(name, params);
  world.sh(`${work}; git add -A; git commit -qm ${name}`, record.path);
  return record;
}
