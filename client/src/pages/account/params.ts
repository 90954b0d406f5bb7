/** Names an account by its id, since its username may have passed to someone else while the page was open. */
export const paramsOf = ({ id }: { id: string }) => ({ path: { username: `~${id}` } });
