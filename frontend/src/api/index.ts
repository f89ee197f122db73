export { ApiError, addressOf, api, type Schema } from "./client";
export { online, reconnections } from "./connection";
export { type Load, useLoad } from "./useLoad";
export { useSocket } from "./useSocket";
