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
    "/api/me": {
        parameters: {
        };
        /** Me */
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
                        "application/json": components["schemas"]["Me"];
                    };
                };
            };
        };
        /** Set Me */
        put: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["PersonDetails"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"];
                    };
                };
            };
        };
    };
    "/api/people": {
        parameters: {
        };
        /** Search People */
        get: {
            parameters: {
                query?: {
                    words?: string;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"][];
                    };
                };
            };
        };
        /** Add Person */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["OneName"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"];
                    };
                };
            };
        };
    };
    "/api/people/split": {
        parameters: {
        };
        /** Split Name */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["OneName"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"];
                    };
                };
            };
        };
    };
    "/api/people/{id}": {
        parameters: {
        };
        /** Person */
        get: {
            parameters: {
                path: {
                    id: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"];
                    };
                };
            };
        };
        /** Update Person */
        put: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["PersonDetails"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"];
                    };
                };
            };
        };
    };
    "/api/people/{id}/accounts": {
        parameters: {
        };
        /** Add Account */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["SiteAccount"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"];
                    };
                };
            };
        };
    };
    "/api/people/{id}/merge": {
        parameters: {
        };
        /** Merge People */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["OtherPerson"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Person"];
                    };
                };
            };
        };
    };
    "/api/people/{id}/profile": {
        parameters: {
        };
        /** Profile */
        get: {
            parameters: {
                path: {
                    id: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ProfileOf"];
                    };
                };
            };
        };
    };
    "/api/profiles": {
        parameters: {
        };
        /** Start Profile */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["OtherPerson"];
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
        /** Account */
        Account: {
            /** Site */
            site: string;
            /** User */
            user: string;
        };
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
        /** Me */
        Me: {
            person: components["schemas"]["Person"] | null;
        };
        /** OneName */
        OneName: {
            /** Name */
            name: string;
        };
        /** OtherPerson */
        OtherPerson: {
            /** Person */
            person: number;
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
        /** Person */
        Person: {
            /** Accounts */
            accounts: components["schemas"]["Account"][];
            /** Games */
            games: number;
            /** Id */
            id: number;
            /** Is User */
            is_user: boolean;
            /** Name */
            name: string;
            /** Names */
            names: string[];
            /** Pool */
            pool: string | null;
            /** Rating */
            rating: number | null;
        };
        /** PersonDetails */
        PersonDetails: {
            /** Name */
            name: string;
            /** Pool */
            pool?: ("lichess.org" | "chess.com" | "fide") | null;
            /** Rating */
            rating?: number | null;
        };
        /** ProfileOf */
        ProfileOf: {
            /** Opponent */
            opponent: string | null;
        };
        /** SiteAccount */
        SiteAccount: {
            /**
             * Site
             * @enum {string}
             */
            site: "lichess" | "chess.com";
            /** User */
            user: string;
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
