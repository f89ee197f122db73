// Made by `npm run api` from the server's models.
export interface paths {
    "/api/analysts": {
        parameters: {
        };
        /** Analysts */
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
                        "application/json": components["schemas"]["Analyst"][];
                    };
                };
            };
        };
    };
    "/api/backup": {
        parameters: {
        };
        /** Back Up */
        get: {
            parameters: {
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/drafts": {
        parameters: {
        };
        /** Drafts */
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
                        "application/json": components["schemas"]["DraftRow"][];
                    };
                };
            };
        };
        /** Save Draft */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["EditedDraft"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["DraftRow"];
                    };
                };
            };
        };
    };
    "/api/drafts/keep": {
        parameters: {
        };
        /** Keep */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["EditedDraft"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GameRow"];
                    };
                };
            };
        };
    };
    "/api/drafts/{name}": {
        parameters: {
        };
        /** Draft */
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
                        "application/json": components["schemas"]["Draft"];
                    };
                };
            };
        };
        /** Delete Draft */
        delete: {
            parameters: {
                path: {
                    name: string;
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/explain": {
        parameters: {
        };
        /**
         * Explain
         * @description The last of the moves.
         */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ShownMove"];
                    };
                };
            };
        };
    };
    "/api/export": {
        parameters: {
        };
        /** Export */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Tree"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Pgn"];
                    };
                };
            };
        };
    };
    "/api/fetch": {
        parameters: {
        };
        /** Fetch */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["SiteImport"];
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
    "/api/games": {
        parameters: {
        };
        /** Find */
        get: {
            parameters: {
                query?: {
                    page?: number;
                    words?: string;
                    name?: string;
                    colour?: string;
                    result?: string;
                    speed?: string;
                    since?: string;
                    until?: string;
                    fen?: string;
                    reviewed?: boolean | null;
                    kind?: ("game" | "analysis") | null;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GamesPage"];
                    };
                };
            };
        };
    };
    "/api/games.pgn": {
        parameters: {
        };
        /** Export */
        get: {
            parameters: {
                query?: {
                    words?: string;
                    name?: string;
                    colour?: string;
                    result?: string;
                    speed?: string;
                    since?: string;
                    until?: string;
                    fen?: string;
                    reviewed?: boolean | null;
                    kind?: ("game" | "analysis") | null;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/games/likely-user": {
        parameters: {
        };
        /** Likely User */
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
                        "application/json": components["schemas"]["LikelyUser"];
                    };
                };
            };
        };
    };
    "/api/games/{number}": {
        parameters: {
        };
        /** Delete */
        delete: {
            parameters: {
                path: {
                    number: number;
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/games/{number}/tree": {
        parameters: {
        };
        /** Stored Tree */
        get: {
            parameters: {
                path: {
                    number: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["StoredTree"];
                    };
                };
            };
        };
        /** Save Tree */
        put: {
            parameters: {
                path: {
                    number: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["EditedTree"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Revision"];
                    };
                };
            };
        };
    };
    "/api/import": {
        parameters: {
        };
        /**
         * Import File
         * @description The body is the file. `name` is only what messages call it.
         */
        post: {
            parameters: {
                query?: {
                    name?: string;
                    encoding?: string;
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
    "/api/openings/briefing": {
        parameters: {
        };
        /** Briefing */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["BriefingQuestion"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Preparation"];
                    };
                };
            };
        };
    };
    "/api/openings/explore": {
        parameters: {
        };
        /** Explore */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ExplorerQuestion"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Explored"];
                    };
                };
            };
        };
    };
    "/api/openings/leaks": {
        parameters: {
        };
        /** Leaks */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["WhoseGames"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Leaks"];
                    };
                };
            };
        };
    };
    "/api/openings/opponents": {
        parameters: {
        };
        /** Fetch Opponent */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["OpponentAccount"];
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
    "/api/openings/opponents/import": {
        parameters: {
        };
        /** Import Opponent */
        post: {
            parameters: {
                query: {
                    file: string;
                    name?: string;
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
    "/api/openings/scores": {
        parameters: {
        };
        /** Scores */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ScoresQuestion"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": {
                            [key: string]: string;
                        };
                    };
                };
            };
        };
    };
    "/api/parse": {
        parameters: {
        };
        /** Parse */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["PastedText"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Pasted"];
                    };
                };
            };
        };
    };
    "/api/peers": {
        parameters: {
        };
        /** Peers */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Peers"];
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
    "/api/play": {
        parameters: {
        };
        /** On The Board */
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
                        "application/json": components["schemas"]["OnTheBoard"];
                    };
                };
            };
        };
        /** Begin */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Terms"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/play/opponents": {
        parameters: {
        };
        /** Opponents */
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
                        "application/json": components["schemas"]["Offered"];
                    };
                };
            };
        };
    };
    "/api/play/unfinished": {
        parameters: {
        };
        /** Unfinished */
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
                        "application/json": components["schemas"]["GameInPlay"][];
                    };
                };
            };
        };
    };
    "/api/play/{id}/coach": {
        parameters: {
        };
        /** Switch Coach */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["CoachSwitch"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/play/{id}/draw": {
        parameters: {
        };
        /** Draw */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["DrawAction"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/play/{id}/hints": {
        parameters: {
        };
        /** Hints */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["InPosition"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Hint"][];
                    };
                };
            };
        };
    };
    "/api/play/{id}/move": {
        parameters: {
        };
        /** Move */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["MoveMade"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/play/{id}/play-on": {
        parameters: {
        };
        /**
         * Play On
         * @description In spite of the coach, or after the opponent has failed.
         */
        post: {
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
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/play/{id}/put-away": {
        parameters: {
        };
        /** Put Away */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/play/{id}/resign": {
        parameters: {
        };
        /** Resign */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Resignation"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/play/{id}/resume": {
        parameters: {
        };
        /** Resume */
        post: {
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
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/play/{id}/takeback": {
        parameters: {
        };
        /** Take Back */
        post: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["TakeBack"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["GameInPlay"];
                    };
                };
            };
        };
    };
    "/api/practice/cards/{card}": {
        parameters: {
        };
        /** Drop Card */
        delete: {
            parameters: {
                path: {
                    card: number;
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/practice/cards/{card}/answer": {
        parameters: {
        };
        /** Answer Card */
        post: {
            parameters: {
                path: {
                    card: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["NextMove"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Answer"];
                    };
                };
            };
        };
    };
    "/api/practice/cards/{card}/hints": {
        parameters: {
        };
        /** Card Hints */
        post: {
            parameters: {
                path: {
                    card: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["SoFar"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SolvingHint"][];
                    };
                };
            };
        };
    };
    "/api/practice/cards/{card}/solution": {
        parameters: {
        };
        /** Give Up Card */
        post: {
            parameters: {
                path: {
                    card: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["SoFar"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Answer"];
                    };
                };
            };
        };
    };
    "/api/practice/endings": {
        parameters: {
        };
        /** Course */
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
                        "application/json": components["schemas"]["Course"];
                    };
                };
            };
        };
    };
    "/api/practice/endings/{key}": {
        parameters: {
        };
        /** Open Lesson */
        post: {
            parameters: {
                path: {
                    key: string;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Playout"];
                    };
                };
            };
        };
    };
    "/api/practice/mistakes": {
        parameters: {
        };
        /**
         * Next Mistake
         * @description Null where the library has no games.
         */
        get: {
            parameters: {
                query?: {
                    person?: number | null;
                    motif?: string;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Mistakes"] | null;
                    };
                };
            };
        };
    };
    "/api/practice/mistakes/pgn": {
        parameters: {
        };
        /** Export Mistakes */
        get: {
            parameters: {
                query: {
                    person: number;
                    motif?: string;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/practice/playouts/{card}": {
        parameters: {
        };
        /** Open Playout */
        get: {
            parameters: {
                path: {
                    card: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Playout"];
                    };
                };
            };
        };
    };
    "/api/practice/playouts/{card}/hint": {
        parameters: {
        };
        /** Playout Hint */
        post: {
            parameters: {
                path: {
                    card: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["SoFar"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["HintedMove"];
                    };
                };
            };
        };
    };
    "/api/practice/playouts/{card}/move": {
        parameters: {
        };
        /** Play Out */
        post: {
            parameters: {
                path: {
                    card: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["NextMove"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Exchange"];
                    };
                };
            };
        };
    };
    "/api/practice/puzzles/import": {
        parameters: {
        };
        /** Import Puzzles */
        post: {
            parameters: {
                query: {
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
    "/api/practice/puzzles/mine": {
        parameters: {
        };
        /** Mine Puzzles */
        post: {
            parameters: {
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
    "/api/practice/puzzles/next": {
        parameters: {
        };
        /** Next Puzzle */
        post: {
            parameters: {
                query?: {
                    motif?: string;
                    source?: ("shipped" | "own" | "imported") | null;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["NextPuzzle"];
                    };
                };
            };
        };
    };
    "/api/practice/puzzles/standing": {
        parameters: {
        };
        /** Puzzle Standing */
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
                        "application/json": components["schemas"]["Standing"];
                    };
                };
            };
        };
    };
    "/api/practice/tables": {
        parameters: {
        };
        /** Use Tables */
        put: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["TableFolders"];
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/practice/today": {
        parameters: {
        };
        /** Plan For Today */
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
                        "application/json": components["schemas"]["Today"];
                    };
                };
            };
        };
    };
    "/api/practice/today/step": {
        parameters: {
        };
        /** Step Of Today */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Going"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SittingStep"];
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
    "/api/repertoire/cards/{card}/tries": {
        parameters: {
        };
        /** Answer */
        post: {
            parameters: {
                path: {
                    card: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["RepertoireTry"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": boolean;
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}": {
        parameters: {
        };
        /** Summary */
        get: {
            parameters: {
                query?: {
                    rating?: number | null;
                    depth?: number | null;
                };
                path: {
                    colour: "white" | "black";
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoireSummary"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/add": {
        parameters: {
        };
        /** Add Line */
        post: {
            parameters: {
                path: {
                    colour: "white" | "black";
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoireChange"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/build": {
        parameters: {
        };
        /** Build */
        post: {
            parameters: {
                path: {
                    colour: "white" | "black";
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
    "/api/repertoire/{colour}/chapters": {
        parameters: {
        };
        /** Remove Chapter */
        delete: {
            parameters: {
                query: {
                    index: number;
                    title: string;
                };
                path: {
                    colour: "white" | "black";
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoireChange"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/check": {
        parameters: {
        };
        /** Check */
        post: {
            parameters: {
                query?: {
                    games?: number;
                };
                path: {
                    colour: "white" | "black";
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["CheckedGame"][];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/choose": {
        parameters: {
        };
        /** Choose Move */
        post: {
            parameters: {
                path: {
                    colour: "white" | "black";
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoireChange"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/comment": {
        parameters: {
        };
        /** Comment */
        post: {
            parameters: {
                path: {
                    colour: "white" | "black";
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["CommentedLine"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoireChange"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/export": {
        parameters: {
        };
        /** Export */
        get: {
            parameters: {
                path: {
                    colour: "white" | "black";
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/import": {
        parameters: {
        };
        /** Import File */
        post: {
            parameters: {
                query?: {
                    name?: string;
                };
                path: {
                    colour: "white" | "black";
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoireChange"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/line": {
        parameters: {
        };
        /** Next Line */
        post: {
            parameters: {
                path: {
                    colour: "white" | "black";
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Rehearsal"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/position": {
        parameters: {
        };
        /** Position */
        post: {
            parameters: {
                query?: {
                    rating?: number | null;
                };
                path: {
                    colour: "white" | "black";
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoirePosition"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/remove": {
        parameters: {
        };
        /** Remove Move */
        post: {
            parameters: {
                path: {
                    colour: "white" | "black";
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["RepertoireChange"];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/suggestions": {
        parameters: {
        };
        /** Suggestions */
        post: {
            parameters: {
                query?: {
                    rating?: number | null;
                };
                path: {
                    colour: "white" | "black";
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Suggestion"][];
                    };
                };
            };
        };
    };
    "/api/repertoire/{colour}/traps": {
        parameters: {
        };
        /** Traps */
        get: {
            parameters: {
                query?: {
                    rating?: number | null;
                };
                path: {
                    colour: "white" | "black";
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SetTrap"][];
                    };
                };
            };
        };
    };
    "/api/reports": {
        parameters: {
        };
        /**
         * Report
         * @description None while the library has nobody to report on.
         */
        get: {
            parameters: {
                query?: {
                    person?: number | null;
                    colour?: string | null;
                    speed?: string | null;
                    since?: string | null;
                    until?: string | null;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ReportView"] | null;
                    };
                };
            };
        };
    };
    "/api/reports/drill": {
        parameters: {
        };
        /** Drill */
        get: {
            parameters: {
                query?: {
                    person?: number | null;
                    colour?: string | null;
                    speed?: string | null;
                    since?: string | null;
                    until?: string | null;
                    by?: "all" | "theme" | "phase" | "opening" | "clock" | "pace" | "slipped" | "saved";
                    name?: string;
                    limit?: number;
                    offset?: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Task"] | null;
                    };
                };
            };
        };
    };
    "/api/reports/positions": {
        parameters: {
        };
        /** Positions */
        get: {
            parameters: {
                query?: {
                    person?: number | null;
                    colour?: string | null;
                    speed?: string | null;
                    since?: string | null;
                    until?: string | null;
                    by?: "all" | "theme" | "phase" | "opening" | "clock" | "pace" | "slipped" | "saved";
                    name?: string;
                    limit?: number;
                    offset?: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Spots"];
                    };
                };
            };
        };
    };
    "/api/reports/review": {
        parameters: {
        };
        /** Review More */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Scope"];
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
    "/api/restore": {
        parameters: {
        };
        /**
         * Restore
         * @description The body is a backup, which takes the library's place.
         */
        post: {
            parameters: {
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Restored"];
                    };
                };
            };
        };
    };
    "/api/reviews/sample": {
        parameters: {
        };
        /** Sample Review */
        post: {
            parameters: {
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["SampleReview"];
                    };
                };
            };
        };
    };
    "/api/reviews/{number}": {
        parameters: {
        };
        /** Shown Review */
        get: {
            parameters: {
                path: {
                    number: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["ShownReview"] | null;
                    };
                };
            };
        };
        /** Start Review */
        post: {
            parameters: {
                path: {
                    number: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ReviewRequest"];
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
    "/api/reviews/{number}/attempt": {
        parameters: {
        };
        /** Try Again */
        post: {
            parameters: {
                path: {
                    number: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["AttemptRequest"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Attempt"];
                    };
                };
            };
        };
    };
    "/api/reviews/{number}/page": {
        parameters: {
        };
        /** Review As Page */
        get: {
            parameters: {
                query?: {
                    side?: "white" | "black";
                };
                path: {
                    number: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/reviews/{number}/pgn": {
        parameters: {
        };
        /** Review As Pgn */
        get: {
            parameters: {
                path: {
                    number: number;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/sets": {
        parameters: {
        };
        /** List Sets */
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
                        "application/json": components["schemas"]["PositionSet"][];
                    };
                };
            };
        };
        /** Add To Set */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Addition"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["PositionSet"];
                    };
                };
            };
        };
    };
    "/api/sets/import": {
        parameters: {
        };
        /** Import Set */
        post: {
            parameters: {
                query: {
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
    "/api/sets/items/{item}": {
        parameters: {
        };
        /** Set Note */
        put: {
            parameters: {
                path: {
                    item: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["ItemNote"];
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
        /** Remove Item */
        delete: {
            parameters: {
                path: {
                    item: number;
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/sets/results/import": {
        parameters: {
        };
        /** Open Results */
        post: {
            parameters: {
                query: {
                    name: string;
                    pupil?: string;
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["OpenedResults"];
                    };
                };
            };
        };
    };
    "/api/sets/{id}": {
        parameters: {
        };
        /** View Set */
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
                        "application/json": components["schemas"]["SetView"];
                    };
                };
            };
        };
        /** Rename Set */
        put: {
            parameters: {
                path: {
                    id: number;
                };
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["SetName"];
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
        /** Delete Set */
        delete: {
            parameters: {
                path: {
                    id: number;
                };
            };
            responses: {
                /** @description Successful Response */
                204: {
                    headers: {
                        [name: string]: unknown;
                    };
                };
            };
        };
    };
    "/api/sets/{id}/next": {
        parameters: {
        };
        /** Next In Set */
        post: {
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
                        "application/json": components["schemas"]["NextInSet"];
                    };
                };
            };
        };
    };
    "/api/sets/{id}/pgn": {
        parameters: {
        };
        /** Set As Pgn */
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
                };
            };
        };
    };
    "/api/sets/{id}/results": {
        parameters: {
        };
        /** Set Results */
        get: {
            parameters: {
                query?: {
                    pupil?: string;
                };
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
                };
            };
        };
    };
    "/api/sets/{id}/sheet": {
        parameters: {
        };
        /** Set As Sheet */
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
    "/api/threat": {
        parameters: {
        };
        /** Threat */
        post: {
            parameters: {
            };
            requestBody: {
                content: {
                    "application/json": components["schemas"]["Position"];
                };
            };
            responses: {
                /** @description Successful Response */
                200: {
                    headers: {
                        [name: string]: unknown;
                    };
                    content: {
                        "application/json": components["schemas"]["Threat"];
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
        /** Addition */
        Addition: {
            /**
             * Chess960
             * @default false
             */
            chess960?: boolean;
            /**
             * Fen
             * @default start
             */
            fen?: string;
            /**
             * Line
             * @default []
             */
            line?: string[];
            /**
             * Moves
             * @default []
             */
            moves?: string[];
            /** Name */
            name: string;
            /**
             * Note
             * @default
             */
            note?: string;
        };
        /** Analyst */
        Analyst: {
            /** Key */
            key: string;
            /** Name */
            name: string;
        };
        /** Answer */
        Answer: {
            /** Is Right */
            is_right: boolean;
            recorded: components["schemas"]["Recorded"] | null;
            /** Reply */
            reply: string | null;
            solution: components["schemas"]["Solution"] | null;
            why: components["schemas"]["Saying"] | null;
        };
        /** Arrow */
        Arrow: {
            /**
             * Colour
             * @enum {string}
             */
            colour: "red" | "green" | "blue";
            /** End */
            end: string;
            /** Start */
            start: string;
        };
        /**
         * Attempt
         * @description Another try at a move of the game.
         */
        Attempt: {
            /** Is Good */
            is_good: boolean;
            why_not: components["schemas"]["ShownMove"] | null;
        };
        /** AttemptRequest */
        AttemptRequest: {
            /** Index */
            index: number;
            /** Uci */
            uci: string;
        };
        /** Briefing */
        Briefing: {
            /** Coverage */
            coverage: number | null;
            /** Games */
            games: number;
            /** Gaps */
            gaps: components["schemas"]["Gap"][];
            /** Has Few Games */
            has_few_games: boolean;
            /** Mistakes */
            mistakes: components["schemas"]["Leak"][];
            /** Plays */
            plays: components["schemas"]["Crossroads"][];
            /** Score */
            score: number | null;
            /** Tonight */
            tonight: components["schemas"]["Homework"][];
            /** Weak Lines */
            weak_lines: components["schemas"]["WeakLine"][];
        };
        /** BriefingQuestion */
        BriefingQuestion: {
            /** Colour */
            colour?: ("white" | "black") | null;
            /**
             * Everyone
             * @default false
             */
            everyone?: boolean;
            /** Person */
            person?: number | null;
            /** Rating */
            rating?: number | null;
            /** Since */
            since?: string | null;
            /** Speed */
            speed?: string | null;
            /** Until */
            until?: string | null;
        };
        /** ChapterEntry */
        ChapterEntry: {
            /** Moves */
            moves: number;
            place: components["schemas"]["Place"];
            /** Title */
            title: string;
        };
        /** CheckedGame */
        CheckedGame: {
            departure: components["schemas"]["Departure"];
            game: components["schemas"]["GameRow"];
            /** Text */
            text: string;
        };
        /** ClockUse */
        ClockUse: {
            /** Games */
            games: number;
            /** In Trouble */
            in_trouble: number;
            /** Left */
            left: components["schemas"]["TimeLeft"][];
            /** Lost On Time */
            lost_on_time: number;
            /** Won On Time */
            won_on_time: number;
        };
        /** CoachSwitch */
        CoachSwitch: {
            /** On */
            on: boolean;
        };
        /** CoachWarning */
        CoachWarning: {
            /** Arrows */
            arrows: components["schemas"]["Arrow"][];
            /** Squares */
            squares: string[];
            /** Summary */
            summary: components["schemas"]["Part"][];
        };
        /** CommentedLine */
        CommentedLine: {
            /**
             * Chess960
             * @default false
             */
            chess960?: boolean;
            /**
             * Fen
             * @default start
             */
            fen?: string;
            /**
             * Moves
             * @default []
             */
            moves?: string[];
            /** Text */
            text: string;
        };
        /** Counts */
        Counts: {
            /** Attempts */
            attempts: number;
            /** Due */
            due: number;
            /** Learnt */
            learnt: number;
            /** New */
            new: number;
            /** Solved */
            solved: number;
            /** Total */
            total: number;
        };
        /** Course */
        Course: {
            /** Lessons */
            lessons: components["schemas"]["LessonRow"][];
            /** Spoilt */
            spoilt: components["schemas"]["SpoiltRow"][];
            /** Tables */
            tables: string;
        };
        /** Crossroads */
        Crossroads: {
            /** Games */
            games: number;
            /** Moves */
            moves: components["schemas"]["Habit"][];
            place: components["schemas"]["Place"];
        };
        /** DayPlan */
        DayPlan: {
            /** Is Begun */
            is_begun: boolean;
            /** Is Over */
            is_over: boolean;
            /** Minutes */
            minutes: number;
            /** Rating Change */
            rating_change: number;
            /** Solved */
            solved: number;
            /** Stages */
            stages: components["schemas"]["StageRow"][];
            /** Topic */
            topic: string | null;
            /** Tried */
            tried: number;
        };
        /** Departure */
        Departure: {
            /**
             * Left By
             * @enum {string}
             */
            left_by: "you" | "opponent" | "end" | "nobody";
            place: components["schemas"]["Place"];
            /** Played */
            played: string | null;
            /** Played Uci */
            played_uci: string | null;
            /** Prepared */
            prepared: string[];
            /** Prepared Uci */
            prepared_uci: string[];
        };
        /** Draft */
        Draft: {
            /** Name */
            name: string;
            /** Revision */
            revision: number;
            tree: components["schemas"]["Tree"];
        };
        /** DraftRow */
        DraftRow: {
            /** Moves */
            moves: number;
            /** Name */
            name: string;
            /** Revision */
            revision: number;
            /** Title */
            title: string;
            /** Updated */
            updated: number;
        };
        /** DrawAction */
        DrawAction: {
            /**
             * Action
             * @enum {string}
             */
            action: "offer" | "agree" | "decline" | "claim";
        };
        /** DrawnArrow */
        DrawnArrow: {
            /** Colour */
            colour: string;
            /** End */
            end: string;
            /** Start */
            start: string;
        };
        /** EditedDraft */
        EditedDraft: {
            /** Name */
            name?: string | null;
            /**
             * Revision
             * @default 0
             */
            revision?: number;
            tree: components["schemas"]["Tree"];
        };
        /** EditedTree */
        EditedTree: {
            /** Revision */
            revision: number;
            tree: components["schemas"]["Tree"];
        };
        /** EngineLine */
        EngineLine: {
            /** Chance */
            chance: number;
            /** Cp */
            cp: number | null;
            /** Depth */
            depth: number;
            /** Mate */
            mate: number | null;
            /** Moves */
            moves: string[];
            /** Prior */
            prior: number | null;
            /** Value */
            value: number | null;
            /** Visits */
            visits: number | null;
        };
        /** Exchange */
        Exchange: {
            recorded: components["schemas"]["Recorded"] | null;
            /** Reply */
            reply: string | null;
            /** Sayings */
            sayings: components["schemas"]["Saying"][];
            /**
             * State
             * @enum {string}
             */
            state: "playing" | "achieved" | "spoilt";
        };
        /** Explored */
        Explored: {
            /** Fen */
            fen: string;
            /** Games */
            games: number;
            /** Latest */
            latest: components["schemas"]["GameRow"][];
            /** Moves */
            moves: components["schemas"]["ExploredMove"][];
            /** Name */
            name: string | null;
            /** Opening */
            opening: string | null;
            /** Person */
            person: number | null;
            /** Rating */
            rating: number;
            /** Unplayed */
            unplayed: components["schemas"]["ExploredMove"][];
        };
        /** ExploredMove */
        ExploredMove: {
            /**
             * Draws
             * @default 0
             */
            draws: number;
            /**
             * Games
             * @default 0
             */
            games: number;
            /**
             * Losses
             * @default 0
             */
            losses: number;
            /** Peers */
            peers: number;
            /** San */
            san: string;
            /** Uci */
            uci: string;
            /**
             * Wins
             * @default 0
             */
            wins: number;
        };
        /** ExplorerQuestion */
        ExplorerQuestion: {
            /**
             * Chess960
             * @default false
             */
            chess960?: boolean;
            /** Colour */
            colour?: ("white" | "black") | null;
            /**
             * Everyone
             * @default false
             */
            everyone?: boolean;
            /**
             * Fen
             * @default start
             */
            fen?: string;
            /**
             * Moves
             * @default []
             */
            moves?: string[];
            /** Person */
            person?: number | null;
            /** Since */
            since?: string | null;
            /** Speed */
            speed?: string | null;
            /** Until */
            until?: string | null;
        };
        /**
         * Focus
         * @description The one thing to work on.
         */
        Focus: {
            /** Motif */
            motif: string | null;
            /** Plies */
            plies: number[];
            /** Tip */
            tip: string;
            /** Title */
            title: string;
        };
        /** GameInPlay */
        GameInPlay: {
            /** Back To */
            back_to: number | null;
            black: components["schemas"]["Seat"];
            /** Checking */
            checking: boolean;
            /** Chess960 */
            chess960: boolean;
            /** Claim */
            claim: string | null;
            /** Date */
            date: string;
            /** Declined */
            declined: boolean;
            /** Fen */
            fen: string;
            /** Id */
            id: number;
            /** Moves */
            moves: string[];
            /** Offer */
            offer: ("white" | "black") | null;
            /** Opening */
            opening: string | null;
            over: components["schemas"]["GameOver"] | null;
            /** Start */
            start: string;
            /** Step */
            step: number;
            terms: components["schemas"]["Terms"];
            /** Ticking */
            ticking: boolean;
            /** Trouble */
            trouble: string | null;
            /**
             * User
             * @enum {string}
             */
            user: "white" | "black";
            warning: components["schemas"]["CoachWarning"] | null;
            white: components["schemas"]["Seat"];
        };
        /** GameOver */
        GameOver: {
            /** Reason */
            reason: string;
            /** Result */
            result: string;
            /** Saved */
            saved: number | null;
            /** Winner */
            winner: ("white" | "black") | null;
        };
        /** GameRow */
        GameRow: {
            /** Black */
            black: string;
            /** Black Accuracy */
            black_accuracy: number | null;
            /** Black Person */
            black_person: number | null;
            /** Black Rating */
            black_rating: number | null;
            /** Colour */
            colour: ("white" | "black") | null;
            /** Eco */
            eco: string;
            /** Event */
            event: string;
            /** Id */
            id: number;
            /**
             * Kind
             * @enum {string}
             */
            kind: "game" | "analysis";
            /** Moment */
            moment: string;
            /** Opening */
            opening: string;
            /** Plies */
            plies: number;
            /** Ply */
            ply: number | null;
            /** Result */
            result: string;
            /** Review Version */
            review_version: number | null;
            /** Reviewed */
            reviewed: boolean;
            /** Revision */
            revision: number;
            /** Speed */
            speed: string;
            /** Time Control */
            time_control: string;
            /** White */
            white: string;
            /** White Accuracy */
            white_accuracy: number | null;
            /** White Person */
            white_person: number | null;
            /** White Rating */
            white_rating: number | null;
        };
        /** GameToReview */
        GameToReview: {
            /** Black */
            black: string;
            /**
             * Colour
             * @enum {string}
             */
            colour: "white" | "black";
            /** Fen */
            fen: string;
            /** Id */
            id: number;
            /** Opening */
            opening: string;
            /** Result */
            result: string;
            /** White */
            white: string;
        };
        /** GamesPage */
        GamesPage: {
            /** Games */
            games: components["schemas"]["GameRow"][];
            /** Page */
            page: number;
            /** Pages */
            pages: number;
            /** Total */
            total: number;
        };
        /** Gap */
        Gap: {
            /** Ends Line */
            ends_line: boolean;
            place: components["schemas"]["Place"];
            /** Share */
            share: number;
        };
        /** Going */
        Going: {
            /**
             * Afresh
             * @default false
             */
            afresh?: boolean;
            /**
             * Skip
             * @default false
             */
            skip?: boolean;
        };
        /**
         * Group
         * @description Mistakes include blunders. `points` are whole games' worth of win chance lost by them.
         */
        Group: {
            /** Expected */
            expected: number;
            /** Games */
            games: number;
            /** Mistakes */
            mistakes: number;
            /** Moves */
            moves: number;
            /** Name */
            name: string;
            /** Points */
            points: number;
            /** Verdict */
            verdict: string;
        };
        /** Growth */
        Growth: {
            /** Cards */
            cards: number;
            /** Days */
            days: number;
            /** Learnt */
            learnt: number;
            /** Periods */
            periods: components["schemas"]["Period"][];
            rating: components["schemas"]["Skill"];
            /** Ratings */
            ratings: number[];
        };
        /** HTTPValidationError */
        HTTPValidationError: {
            /** Detail */
            detail?: components["schemas"]["ValidationError"][];
        };
        /** Habit */
        Habit: {
            /** Expected */
            expected: number;
            /** Games */
            games: number;
            /** Lately */
            lately: number | null;
            /** Move */
            move: string;
            /** Score */
            score: number | null;
        };
        /** Hint */
        Hint: {
            /** Arrows */
            arrows: components["schemas"]["Arrow"][];
            /** Squares */
            squares: string[];
            /** Text */
            text: string;
        };
        /** HintedMove */
        HintedMove: {
            /** Move */
            move: string;
        };
        /** Homework */
        Homework: {
            /**
             * Kind
             * @enum {string}
             */
            kind: "mistake" | "weak line" | "gap" | "main line";
            place: components["schemas"]["Place"];
            /** Why */
            why: string;
        };
        /** InPosition */
        InPosition: {
            /** Fen */
            fen: string;
        };
        /** ItemNote */
        ItemNote: {
            /** Note */
            note: string;
        };
        /** ItemRow */
        ItemRow: {
            /** Answer */
            answer: string;
            /**
             * Colour
             * @enum {string}
             */
            colour: "white" | "black";
            /** Fen */
            fen: string;
            /** Id */
            id: number;
            /** Note */
            note: string;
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
        /** Leak */
        Leak: {
            /** Better */
            better: string;
            /** Better Score */
            better_score: string;
            /** Better Uci */
            better_uci: string;
            /** Examples */
            examples: number[];
            /** Games */
            games: number;
            /** Move */
            move: string;
            place: components["schemas"]["Place"];
            /** Points */
            points: number;
            /** Punishment */
            punishment: string;
            /** Reached */
            reached: number;
            /** Score */
            score: string;
            /** Uci */
            uci: string;
        };
        /** Leaks */
        Leaks: {
            /** Games */
            games: number;
            /** Leaks */
            leaks: components["schemas"]["Leak"][];
            /** Name */
            name: string;
            /** Weak Lines */
            weak_lines: components["schemas"]["WeakLine"][];
        };
        /** LessonRow */
        LessonRow: {
            /** Fen */
            fen: string;
            /**
             * Goal
             * @enum {string}
             */
            goal: "mate" | "win" | "draw";
            /** Key */
            key: string;
            /** Rating */
            rating: number;
            /**
             * State
             * @enum {string}
             */
            state: "new" | "due" | "known";
            /** Title */
            title: string;
        };
        /** LikelyUser */
        LikelyUser: {
            person: components["schemas"]["Person"] | null;
        };
        /** LineStep */
        LineStep: {
            /** Also */
            also: string[];
            /** Card */
            card: number | null;
            /** Comment */
            comment: string;
            /** Is New */
            is_new: boolean;
            /** San */
            san: string;
            /** Uci */
            uci: string;
        };
        /**
         * Mark
         * @description How a person first did at a position.
         */
        Mark: {
            /** Attempts */
            attempts: number;
            /** Hints */
            hints: number;
            /** Move */
            move: string | null;
            /** Solved */
            solved: boolean;
        };
        /** Marks */
        Marks: {
            /** Is User */
            is_user: boolean;
            /** Marks */
            marks: (components["schemas"]["Mark"] | null)[];
            /** Name */
            name: string;
            /** Person */
            person: number;
            /** Solved */
            solved: number;
        };
        /** Me */
        Me: {
            person: components["schemas"]["Person"] | null;
        };
        /**
         * Mistakes
         * @description A person's, and the next to solve.
         */
        Mistakes: {
            counts: components["schemas"]["Counts"];
            /** Motifs */
            motifs: components["schemas"]["MotifCount"][];
            /** Name */
            name: string;
            /** Person */
            person: number;
            task: components["schemas"]["Task"] | null;
        };
        /** Motif */
        Motif: {
            /** Avoided */
            avoided: number;
            /** Mistakes */
            mistakes: number;
            /** Name */
            name: string;
            /** Points */
            points: number;
        };
        /** MotifCount */
        MotifCount: {
            /** Count */
            count: number;
            /** Motif */
            motif: string;
            /** Title */
            title: string;
        };
        /** MoveMade */
        MoveMade: {
            /** Fen */
            fen: string;
            /** Uci */
            uci: string;
        };
        /** NextInSet */
        NextInSet: {
            /** Left */
            left: number;
            /** Name */
            name: string;
            /** Size */
            size: number;
            task: components["schemas"]["Task"] | null;
        };
        /** NextMove */
        NextMove: {
            /** Attempts */
            attempts: number;
            /**
             * Hints
             * @default 0
             */
            hints?: number;
            /** Move */
            move: string;
            /**
             * Played
             * @default []
             */
            played?: string[];
        };
        /** NextPuzzle */
        NextPuzzle: {
            task: components["schemas"]["Task"] | null;
            /** Topic */
            topic: string | null;
        };
        /** Node */
        Node: {
            /** Comments */
            comments: string[];
            /** Nags */
            nags: number[];
            /**
             * Parent
             * @default 0
             */
            parent: number;
            /** Starting */
            starting: string[];
            /**
             * Uci
             * @default
             */
            uci: string;
        };
        /** Offered */
        Offered: {
            /** Opponents */
            opponents: components["schemas"]["OpponentView"][];
            /**
             * Strongest
             * @default 2600
             */
            strongest: number;
            /**
             * Usual
             * @default 1500
             */
            usual: number;
            /**
             * Weakest
             * @default 600
             */
            weakest: number;
        };
        /** OnTheBoard */
        OnTheBoard: {
            /** Error */
            error: string | null;
            game: components["schemas"]["GameInPlay"] | null;
        };
        /** OneName */
        OneName: {
            /** Name */
            name: string;
        };
        /** OpenChoice */
        OpenChoice: {
            /** Moves */
            moves: string[];
            place: components["schemas"]["Place"];
        };
        /** OpenedResults */
        OpenedResults: {
            /** Name */
            name: string;
            /** New Attempts */
            new_attempts: number;
            /** Pupil */
            pupil: string;
            /** Set */
            set: number;
        };
        /** OpponentAccount */
        OpponentAccount: {
            /**
             * Contact
             * @default
             */
            contact?: string;
            /**
             * Site
             * @enum {string}
             */
            site: "lichess" | "chess.com";
            /** User */
            user: string;
        };
        /** OpponentView */
        OpponentView: {
            /**
             * Group
             * @enum {string}
             */
            group: "Like a person" | "Engines" | "From chess history" | "Experiments" | "Your own";
            /** Key */
            key: string;
            /** Name */
            name: string;
            /** Strength */
            strength: string;
            /** Summary */
            summary: string;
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
        /**
         * Part
         * @description A piece of a sentence.
         */
        Part: {
            /** Line */
            line: string[] | null;
            /** Text */
            text: string;
        };
        /** Pasted */
        Pasted: {
            /** Faults */
            faults: string[];
            /** Games */
            games: number;
            /** Titles */
            titles: string[];
            tree: components["schemas"]["Tree"];
        };
        /** PastedText */
        PastedText: {
            /**
             * Chess960
             * @default false
             */
            chess960?: boolean;
            /**
             * Index
             * @default 0
             */
            index?: number;
            /** Text */
            text: string;
        };
        /** PeerMove */
        PeerMove: {
            /** San */
            san: string;
            /** Shares */
            shares: number[];
            /** Uci */
            uci: string;
        };
        /** Peers */
        Peers: {
            /** Moves */
            moves: components["schemas"]["PeerMove"][];
            /** Opening */
            opening: string | null;
            /** Ratings */
            ratings: number[];
        };
        /**
         * Period
         * @description A run of games.
         */
        Period: {
            /** Accuracy */
            accuracy: number | null;
            /** Blunders */
            blunders: number;
            /** End */
            end: string;
            /** Expected */
            expected: number;
            /** Games */
            games: number;
            /** Mistakes */
            mistakes: number;
            /** Moves */
            moves: number;
            /** Start */
            start: string;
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
        /** Pgn */
        Pgn: {
            /** Pgn */
            pgn: string;
        };
        /** Place */
        Place: {
            /** Fen */
            fen: string;
            /** Line */
            line: string;
            /** Moves */
            moves: string[];
            /** Opening */
            opening: string | null;
            /** Start */
            start: string | null;
            /** Uci */
            uci: string[];
        };
        /** PlayedLike */
        PlayedLike: {
            /** High */
            high: number;
            /** Low */
            low: number;
            /** Rating */
            rating: number;
        };
        /** Playout */
        Playout: {
            /** Attempts */
            attempts: number;
            /** Card */
            card: number;
            /** Chess960 */
            chess960: boolean;
            /**
             * Colour
             * @enum {string}
             */
            colour: "white" | "black";
            /** Fen */
            fen: string;
            /** Next Lesson */
            next_lesson: string | null;
            /** Question */
            question: string;
            /** Text */
            text: string;
            /** Title */
            title: string;
        };
        /**
         * Position
         * @description A start, and moves from it in UCI.
         */
        Position: {
            /**
             * Chess960
             * @default false
             */
            chess960?: boolean;
            /**
             * Fen
             * @default start
             */
            fen?: string;
            /**
             * Moves
             * @default []
             */
            moves?: string[];
        };
        /** PositionSet */
        PositionSet: {
            /** Id */
            id: number;
            /** Name */
            name: string;
            /** Size */
            size: number;
        };
        /** PractisedLine */
        PractisedLine: {
            place: components["schemas"]["Place"];
            /** Share */
            share: number;
            /** Steps */
            steps: components["schemas"]["LineStep"][];
        };
        /** Preparation */
        Preparation: {
            briefing: components["schemas"]["Briefing"];
            /** Caution */
            caution: string | null;
            /**
             * Colour
             * @enum {string}
             */
            colour: "white" | "black";
            /** Is Rated */
            is_rated: boolean;
            /** Latest */
            latest: string | null;
            /** Name */
            name: string;
            /** Person */
            person: number;
            /** Rating */
            rating: number;
        };
        /** Priority */
        Priority: {
            /** Avoided */
            avoided: number;
            /**
             * By
             * @enum {string}
             */
            by: "theme" | "pace";
            /** Earlier */
            earlier: number | null;
            example: components["schemas"]["Spot"];
            /** Games */
            games: number;
            /** Later */
            later: number | null;
            /** Mistakes */
            mistakes: number;
            /** Motif */
            motif: string | null;
            /** Name */
            name: string;
            /** Points */
            points: number;
            /** Tip */
            tip: string;
            /** Title */
            title: string;
        };
        /** ProfileOf */
        ProfileOf: {
            /** Opponent */
            opponent: string | null;
        };
        /** Recorded */
        Recorded: {
            /** Change */
            change: number | null;
            /** Due */
            due: number | null;
            /** Rating */
            rating: number | null;
            /** Solved */
            solved: boolean;
        };
        /** Rehearsal */
        Rehearsal: {
            /** Due */
            due: number;
            /** Known */
            known: number;
            line: components["schemas"]["PractisedLine"] | null;
            /** New */
            new: number;
            /** Next Due */
            next_due: number | null;
            /** Rating */
            rating: number;
        };
        /** RepertoireChange */
        RepertoireChange: {
            /**
             * Added
             * @default 0
             */
            added: number;
            /**
             * Chapters
             * @default 0
             */
            chapters: number;
            /**
             * Choices
             * @default 0
             */
            choices: number;
            /**
             * Moves
             * @default 0
             */
            moves: number;
            /** Warnings */
            warnings: string[];
        };
        /** RepertoireMove */
        RepertoireMove: {
            /**
             * Comment
             * @default
             */
            comment: string;
            /**
             * Glyph
             * @default
             */
            glyph: string;
            /**
             * Is Answered
             * @default false
             */
            is_answered: boolean;
            /**
             * Is Aside
             * @default false
             */
            is_aside: boolean;
            /**
             * Is Listed
             * @default false
             */
            is_listed: boolean;
            /** Peers */
            peers: number;
            /** San */
            san: string;
            /** Uci */
            uci: string;
        };
        /** RepertoirePosition */
        RepertoirePosition: {
            /** Arrows */
            arrows: components["schemas"]["DrawnArrow"][];
            /** Comment */
            comment: string | null;
            /** Moves */
            moves: components["schemas"]["RepertoireMove"][];
            /** Notes */
            notes: string[];
            place: components["schemas"]["Place"];
            /** Rating */
            rating: number;
            /** Unsaved */
            unsaved: number;
        };
        /** RepertoireSummary */
        RepertoireSummary: {
            /** Chapters */
            chapters: components["schemas"]["ChapterEntry"][];
            /** Choice Count */
            choice_count: number;
            /** Choices */
            choices: components["schemas"]["OpenChoice"][];
            /** Coverage */
            coverage: number[];
            /** Gaps */
            gaps: components["schemas"]["Gap"][];
            /** Moves */
            moves: number;
            /** Rating */
            rating: number;
        };
        /** RepertoireTry */
        RepertoireTry: {
            /** Move */
            move: string | null;
        };
        /** Report */
        Report: {
            /** Accuracy */
            accuracy: number | null;
            clock_use: components["schemas"]["ClockUse"];
            /** Clocks */
            clocks: components["schemas"]["Group"][];
            /** Games */
            games: number;
            losing: components["schemas"]["Score"];
            /** Motifs */
            motifs: components["schemas"]["Motif"][];
            /** Openings */
            openings: components["schemas"]["Group"][];
            /** Outdated */
            outdated: number;
            overall: components["schemas"]["Group"];
            /** Paces */
            paces: components["schemas"]["Group"][];
            /** Phases */
            phases: components["schemas"]["Group"][];
            /** Player */
            player: string;
            /** Priorities */
            priorities: components["schemas"]["Priority"][];
            /** Results */
            results: components["schemas"]["Score"][];
            score: components["schemas"]["Score"];
            /** Themes */
            themes: components["schemas"]["Theme"][];
            /** Trend */
            trend: components["schemas"]["Period"][];
            /** Unreviewed */
            unreviewed: number;
            winning: components["schemas"]["Score"];
        };
        /** ReportView */
        ReportView: {
            /** Batch */
            batch: number;
            /** Person */
            person: number;
            report: components["schemas"]["Report"];
        };
        /** Resignation */
        Resignation: {
            /**
             * Colour
             * @enum {string}
             */
            colour: "white" | "black";
        };
        /** Restored */
        Restored: {
            /** Replaced */
            replaced: string | null;
            /** Summary */
            summary: string;
        };
        /** ReviewRequest */
        ReviewRequest: {
            /**
             * Redo
             * @default false
             */
            redo?: boolean;
        };
        /** Revision */
        Revision: {
            /** Revision */
            revision: number;
        };
        /** SampleReview */
        SampleReview: {
            /** Game */
            game: number;
        };
        /**
         * Saying
         * @description A sentence whose moves can be played through, and a picture to go with it.
         */
        Saying: {
            /** Arrows */
            arrows: components["schemas"]["Arrow"][];
            /** Fen */
            fen: string;
            /** Line */
            line: string[];
            /** Parts */
            parts: components["schemas"]["Part"][];
            /** Squares */
            squares: string[];
        };
        /**
         * Scope
         * @description Whose games, and which. By default the user's, or those of whoever has most.
         */
        Scope: {
            /** Colour */
            colour?: string | null;
            /** Person */
            person?: number | null;
            /** Since */
            since?: string | null;
            /** Speed */
            speed?: string | null;
            /** Until */
            until?: string | null;
        };
        /**
         * Score
         * @description Of games that have a result.
         */
        Score: {
            /** Draws */
            draws: number;
            /** Games */
            games: number;
            /** Losses */
            losses: number;
            /** Name */
            name: string;
            /** Wins */
            wins: number;
        };
        /** ScoresQuestion */
        ScoresQuestion: {
            /** Candidates */
            candidates: string[];
            /**
             * Chess960
             * @default false
             */
            chess960?: boolean;
            /**
             * Fen
             * @default start
             */
            fen?: string;
            /**
             * Moves
             * @default []
             */
            moves?: string[];
        };
        /** SearchReport */
        SearchReport: {
            /**
             * Done
             * @default true
             */
            done: boolean;
            /** Error */
            error: string | null;
            /**
             * Id
             * @default 0
             */
            id: number;
            /**
             * Lines
             * @default []
             */
            lines: components["schemas"]["EngineLine"][];
            /**
             * Nodes
             * @default 0
             */
            nodes: number;
        };
        /** Seat */
        Seat: {
            /** Name */
            name: string;
            /** Rating */
            rating: string | null;
            /** Seconds */
            seconds: number | null;
        };
        /** SetName */
        SetName: {
            /** Name */
            name: string;
        };
        /** SetTrap */
        SetTrap: {
            /** Share */
            share: number;
            trap: components["schemas"]["Trap"];
        };
        /** SetView */
        SetView: {
            /** Id */
            id: number;
            /** Items */
            items: components["schemas"]["ItemRow"][];
            /** Name */
            name: string;
            /** Results */
            results: components["schemas"]["Marks"][];
        };
        /** ShownMove */
        ShownMove: {
            /** Best */
            best: string | null;
            /** Better Line */
            better_line: string[];
            /** Better Uci */
            better_uci: string | null;
            /** Chance */
            chance: number;
            /** Colour */
            colour: string;
            /** Cp */
            cp: number | null;
            /** Fen */
            fen: string;
            /** Judgement */
            judgement: string | null;
            /** Label */
            label: string;
            /** Mate */
            mate: number | null;
            /** More */
            more: components["schemas"]["Part"][][];
            /** Quality */
            quality: string;
            /** Reasons */
            reasons: components["schemas"]["ShownReason"][];
            /** Refutation */
            refutation: string[];
            /** Repeats */
            repeats: number | null;
            /** San */
            san: string;
            /** Summary */
            summary: components["schemas"]["Part"][];
            /** Threat */
            threat: string | null;
            /** Uci */
            uci: string;
        };
        /** ShownReason */
        ShownReason: {
            /** Arrows */
            arrows: components["schemas"]["Arrow"][];
            /** Kind */
            kind: string;
            /** Line */
            line: string[];
            /** Parts */
            parts: components["schemas"]["Part"][];
            /** Shown */
            shown: number;
            /** Squares */
            squares: string[];
            /** Title */
            title: string;
        };
        /** ShownReview */
        ShownReview: {
            /** Is Current */
            is_current: boolean;
            /** Key Moments */
            key_moments: number[];
            /** Moves */
            moves: components["schemas"]["ShownMove"][];
            /** Stops */
            stops: {
                [key: string]: number[];
            };
            summary: components["schemas"]["Summary"];
        };
        /** Side */
        Side: {
            /** Accuracy */
            accuracy: number | null;
            focus: components["schemas"]["Focus"] | null;
            /** Name */
            name: string;
            /** Phases */
            phases: {
                [key: string]: number;
            };
            played_like: components["schemas"]["PlayedLike"] | null;
            /** Qualities */
            qualities: {
                [key: string]: number;
            };
            /** Rating */
            rating: number | null;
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
        /** SiteImport */
        SiteImport: {
            /**
             * Again
             * @default false
             */
            again?: boolean;
            /**
             * Contact
             * @default
             */
            contact?: string;
            /**
             * Mine
             * @default false
             */
            mine?: boolean;
            /** Most */
            most?: number | null;
            /** Since */
            since?: string | null;
            /**
             * Site
             * @enum {string}
             */
            site: "lichess" | "chess.com";
            /** User */
            user: string;
        };
        /**
         * SittingStep
         * @description With no stage, the sitting is over.
         */
        SittingStep: {
            game: components["schemas"]["GameToReview"] | null;
            plan: components["schemas"]["DayPlan"];
            playout: components["schemas"]["Playout"] | null;
            /** Stage */
            stage: ("games" | "mistakes" | "repertoire" | "again" | "puzzles") | null;
            task: components["schemas"]["Task"] | null;
        };
        /** Skill */
        Skill: {
            /** Deviation */
            deviation: number;
            /** Puzzles */
            puzzles: number;
            /** Rating */
            rating: number;
        };
        /** SoFar */
        SoFar: {
            /** Attempts */
            attempts: number;
            /**
             * Hints
             * @default 0
             */
            hints?: number;
            /**
             * Played
             * @default []
             */
            played?: string[];
        };
        /** Solution */
        Solution: {
            /** Game */
            game: number | null;
            /** Line */
            line: string[];
            /** Motifs */
            motifs: string[];
            /** Ply */
            ply: number | null;
            /** Rating */
            rating: number | null;
            /** Sayings */
            sayings: components["schemas"]["Saying"][];
        };
        /** SolvingHint */
        SolvingHint: {
            /** Move */
            move: string | null;
            /** Square */
            square: string | null;
            /** Text */
            text: string;
        };
        /** SpoiltRow */
        SpoiltRow: {
            /** Card */
            card: number;
            /**
             * Colour
             * @enum {string}
             */
            colour: "white" | "black";
            /** Fen */
            fen: string;
            /** Opponent */
            opponent: string;
            /** Played */
            played: string;
            /**
             * State
             * @enum {string}
             */
            state: "new" | "due" | "known";
        };
        /**
         * Spot
         * @description A move to look at.
         */
        Spot: {
            /** Better Uci */
            better_uci: string | null;
            /** Colour */
            colour: string;
            /** Date */
            date: string;
            /** Fen */
            fen: string;
            /** Game */
            game: number;
            /** Judgement */
            judgement: string | null;
            /** Label */
            label: string;
            /** Lost */
            lost: number;
            /** Opponent */
            opponent: string;
            /** Ply */
            ply: number;
            /** Text */
            text: string;
            /** Uci */
            uci: string;
        };
        /** Spots */
        Spots: {
            /** Spots */
            spots: components["schemas"]["Spot"][];
            /** Total */
            total: number;
        };
        /** StageRow */
        StageRow: {
            /** Done */
            done: number;
            /** Minutes */
            minutes: number;
            /** Size */
            size: number;
            /**
             * Stage
             * @enum {string}
             */
            stage: "games" | "mistakes" | "repertoire" | "again" | "puzzles";
        };
        /** Standing */
        Standing: {
            /** Imported */
            imported: number;
            /** Shipped */
            shipped: number;
            skill: components["schemas"]["Skill"];
            /** Topics */
            topics: components["schemas"]["TopicSkill"][];
        };
        /** Status */
        Status: {
            /** Jobs */
            jobs: components["schemas"]["Job"][];
            /** Warming */
            warming: string | null;
        };
        /** StoredTree */
        StoredTree: {
            row: components["schemas"]["GameRow"];
            tree: components["schemas"]["Tree"];
        };
        /** Suggestion */
        Suggestion: {
            /** Expected */
            expected: number;
            /** Known */
            known: number;
            /** Peers */
            peers: number;
            /** San */
            san: string;
            /** Score */
            score: string;
            trap: components["schemas"]["Trap"] | null;
            /** Uci */
            uci: string;
        };
        /** Summary */
        Summary: {
            black: components["schemas"]["Side"];
            /** Book Plies */
            book_plies: number;
            /** Opening */
            opening: string | null;
            /** Story */
            story: string[];
            /** Timings */
            timings: (components["schemas"]["Timing"] | null)[];
            white: components["schemas"]["Side"];
        };
        /** TableFolders */
        TableFolders: {
            /** Folders */
            folders: string;
        };
        /** TakeBack */
        TakeBack: {
            /** To */
            to: number;
        };
        /** Task */
        Task: {
            /** Attempts */
            attempts: number;
            /** Before */
            before: string | null;
            /** Card */
            card: number;
            /** Chess960 */
            chess960: boolean;
            /**
             * Colour
             * @enum {string}
             */
            colour: "white" | "black";
            /** Fen */
            fen: string;
            /** Kind */
            kind: string;
            /** Last Move */
            last_move: string | null;
            /** Note */
            note: string;
            /** Question */
            question: string;
            /** Title */
            title: string;
        };
        /**
         * Terms
         * @description What the user chooses before a game.
         */
        Terms: {
            /**
             * Base
             * @default 0
             */
            base: number;
            /** Book */
            book: "repertoire" | null;
            /**
             * Chess960
             * @default false
             */
            chess960: boolean;
            /**
             * Coach
             * @default false
             */
            coach: boolean;
            /**
             * Colour
             * @default white
             * @enum {string}
             */
            colour: "white" | "black" | "random";
            /**
             * Fen
             * @default
             */
            fen: string;
            /**
             * Human Time
             * @default true
             */
            human_time: boolean;
            /**
             * Increment
             * @default 0
             */
            increment: number;
            /**
             * Moves
             * @default []
             */
            moves: string[];
            /**
             * Opponent
             * @default human
             */
            opponent: string | null;
            /**
             * Other Name
             * @default
             */
            other_name: string;
            /**
             * Rating
             * @default 1500
             */
            rating: number;
        };
        /** Theme */
        Theme: {
            /** Avoided */
            avoided: number;
            /** Games */
            games: number;
            /**
             * Kind
             * @enum {string}
             */
            kind: "allowed" | "missed" | "positional" | "deep";
            /** Mistakes */
            mistakes: number;
            /** Motif */
            motif: string | null;
            /** Points */
            points: number;
            /** Title */
            title: string;
        };
        /** Threat */
        Threat: {
            reason: components["schemas"]["ShownReason"] | null;
        };
        /**
         * TimeLeft
         * @description Mean shares of the starting time.
         */
        TimeLeft: {
            /** Move */
            move: number;
            /** Opponent */
            opponent: number;
            /** Own */
            own: number;
        };
        /** Timing */
        Timing: {
            /** Left */
            left: number;
            /** Pace */
            pace: ("haste" | "time trouble") | null;
            /** Seconds */
            seconds: number;
        };
        /** Today */
        Today: {
            /** Fen */
            fen: string | null;
            growth: components["schemas"]["Growth"];
            /** Name */
            name: string;
            plan: components["schemas"]["DayPlan"];
        };
        /** TopicSkill */
        TopicSkill: {
            /** Is Weak */
            is_weak: boolean;
            /** Puzzles */
            puzzles: number;
            /** Rating */
            rating: number;
            /** Title */
            title: string;
            /** Topic */
            topic: string;
        };
        /** Trap */
        Trap: {
            place: components["schemas"]["Place"];
            /** Punishment */
            punishment: string;
            /** Reply */
            reply: string;
            /** Score */
            score: string;
            /** Share */
            share: number;
        };
        /** Tree */
        Tree: {
            /** Chess960 */
            chess960: boolean;
            /** Fen */
            fen: string;
            /** Nodes */
            nodes: components["schemas"]["Node"][];
            /** Played */
            played: string[] | null;
            /** Tags */
            tags: {
                [key: string]: string;
            };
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
        /** WeakLine */
        WeakLine: {
            /** Examples */
            examples: number[];
            /** Expected */
            expected: number;
            /** Games */
            games: number;
            place: components["schemas"]["Place"];
            /** Points */
            points: number;
            /** Score */
            score: number;
        };
        /** WhoseGames */
        WhoseGames: {
            /** Colour */
            colour?: ("white" | "black") | null;
            /**
             * Everyone
             * @default false
             */
            everyone?: boolean;
            /** Person */
            person?: number | null;
            /** Since */
            since?: string | null;
            /** Speed */
            speed?: string | null;
            /** Until */
            until?: string | null;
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
