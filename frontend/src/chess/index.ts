export * from "./rules";
export * from "./scores";
export * from "./shapes";
