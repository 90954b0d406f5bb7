import { $api } from "./client";

export const useServer = () => $api.useQuery("get", "/server").data;

/** The start of a link for someone else. The user's own address may be `localhost`, which leads nowhere for others. */
export const useSharedOrigin = (): string => useServer()?.url ?? location.origin;
