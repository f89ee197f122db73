// Made by `npm run api` from the server's models.
export interface paths {
    "/api/jobs/{name}": {
        parameters: {
        };
        /** Job */
        get: {
            parameters: {
                path: {
                    name: string;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Job"];
                    };
                };
            };
        };
        /** Stop Job */
        delete: {
            parameters: {
                path: {
                    name: string;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Job"];
                    };
                };
            };
        };
    };
    "/api/status": {
        parameters: {
        };
        /** Status */
        get: {
            parameters: {
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Status"];
                    };
                };
            };
        };
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** HTTPValidationError */
        HTTPValidationError: {
            /** Detail */
            detail?: components["schemas"]["ValidationError"][];
        };
        /**
         * Job
         * @description As it stood when it was asked for.
         */
        Job: {
            /** Done */
            done: number | null;
            /** Error */
            error: string | null;
            /** Id */
            id: string;
            /** Key */
            key: string;
            /**
             * Lane
             * @enum {string}
             */
            lane: "waited" | "batch" | "files" | "sites";
            outcome: components["schemas"]["Outcome"] | null;
            /**
             * State
             * @default waiting
             * @enum {string}
             */
            state: "waiting" | "running" | "done" | "stopped" | "failed";
            /**
             * Status
             * @default
             */
            status: string;
            /** Title */
            title: string;
            /**
             * Warnings
             * @default []
             */
            warnings: string[];
        };
        /**
         * Outcome
         * @description What a job tells the user when it is done.
         */
        Outcome: {
            /** Data */
            data: unknown;
            /** Link */
            link: string | null;
            /**
             * Text
             * @default
             */
            text: string;
        };
        /** Status */
        Status: {
            /** Jobs */
            jobs: components["schemas"]["Job"][];
            /** Warming */
            warming: string | null;
        };
        /** ValidationError */
        ValidationError: {
            /** Context */
            ctx?: Record<string, never>;
            /** Input */
            input?: unknown;
            /** Location */
            loc: (string | number)[];
            /** Message */
            msg: string;
            /** Error Type */
            type: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
