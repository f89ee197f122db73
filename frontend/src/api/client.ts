// Requests, typed by the server's own models.
import { connectionLost } from "./connection";
import type { components, paths } from "./schema";

/** A model of the server's, by its name. */
export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

type Method = "get" | "post" | "put" | "patch" | "delete";
type Path<M extends Method> = { [P in keyof paths]: M extends keyof paths[P] ? P : never }[keyof paths];
type Operation<M extends Method, P extends keyof paths> = M extends keyof paths[P] ? paths[P][M] : never;
type Part<T, Key extends string> = Key extends keyof T ? NonNullable<T[Key]> : unknown;
type Json<T> = T extends { content: { "application/json": infer Value } } ? Value : undefined;
/** Those of the path and those of the query, together. */
type Params<O> = Part<Part<O, "parameters">, "path"> & Part<Part<O, "parameters">, "query">;
type Body<O> = Json<Part<O, "requestBody">>;
type Reply<O> = O extends { responses: infer R } ? Json<R[keyof R & (200 | 201 | 202 | 204)]> : never;

export class ApiError extends Error {
  /** The status is 0 when the server did not answer. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** `path` with its `{names}` filled in, and the other values as a query. Null, undefined and "" are left out. */
export function addressOf(path: string, params: unknown = {}): string {
  const query = new URLSearchParams();
  let filled = path;
  for (const [name, value] of Object.entries(params as object)) {
    if (path.includes(`{${name}}`)) filled = filled.replace(`{${name}}`, encodeURIComponent(value));
    else for (const each of [value ?? ""].flat()) if (each !== "") query.append(name, String(each));
  }
  return query.size ? `${filled}?${String(query).replaceAll("%2C", ",")}` : filled;
}

async function refusal(response: Response): Promise<ApiError> {
  const { detail } = await response.json().catch(() => ({}));
  const text = Array.isArray(detail) ? detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join("; ") : detail;
  return new ApiError(text || "Kibitz met an error. The terminal that runs it says more.", response.status);
}

async function request<T>(method: Method, path: string, params: unknown, body?: unknown): Promise<T> {
  const init: RequestInit = { method: method.toUpperCase() };
  if (body instanceof Blob) init.body = body;
  else if (body !== undefined) {
    init.body = JSON.stringify(body);
    init.headers = { "Content-Type": "application/json" };
  }
  const response = await fetch(addressOf(path, params), init).catch(() => {
    void connectionLost();
    throw new ApiError("Kibitz is not answering. Is it still running?", 0);
  });
  if (!response.ok) throw await refusal(response);
  return response.status === 204 ? (undefined as T) : response.json();
}

function withoutBody<M extends Method>(method: M) {
  return <P extends Path<M>>(path: P, params?: Params<Operation<M, P>>) =>
    request<Reply<Operation<M, P>>>(method, path, params);
}

function withBody<M extends Method>(method: M) {
  return <P extends Path<M>>(path: P, body?: Body<Operation<M, P>>, params?: Params<Operation<M, P>>) =>
    request<Reply<Operation<M, P>>>(method, path, params, body);
}

/** Each request gives the route's reply, or throws an ApiError with the server's message. */
export const api = {
  get: withoutBody("get"),
  delete: withoutBody("delete"),
  post: withBody("post"),
  put: withBody("put"),
  patch: withBody("patch"),
  /** POST a file as the whole body. */
  upload: <P extends Path<"post">>(path: P, file: Blob, params?: Params<Operation<"post", P>>) =>
    request<Reply<Operation<"post", P>>>("post", path, params, file),
  /** For a link to a download. */
  address: <P extends Path<"get">>(path: P, params?: Params<Operation<"get", P>>) => addressOf(path, params),
};
