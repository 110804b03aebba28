// ---- Skills and REST ----

interface SkillRequest {
  executionRequests: Array<{ capabilityId: string; payload?: Record<string, any>; meta?: Record<string, any> }>;
  [option: string]: any;
}

interface SkillResponse {
  /** `completed` or `error`. */
  status: string;
  /** Each capability's answer, by its id. */
  capabilities: Record<string, any>;
  [key: string]: any;
}

declare var sn_one_extend: {
  OneExtendUtil: {
    /** Asks a skill, such as a model that judges. Here the answer comes from `skills` in the settings. */
    execute(request: SkillRequest): SkillResponse;
    executeSecure(request: SkillRequest): SkillResponse;
  };
  [other: string]: any;
};

declare namespace sn_ws {
  /** An HTTP request. Here nothing is sent: the answer comes from `rest` in the settings. */
  class RESTMessageV2 {
    constructor(message?: string, method?: string);
    setEndpoint(url: string): void;
    setHttpMethod(method: string): void;
    setRequestHeader(name: string, value: string): void;
    setRequestBody(text: string): void;
    setQueryParameter(name: string, value: any): void;
    /** Fills `${name}` in a stored message, escaping XML's characters. */
    setStringParameter(name: string, value: any): void;
    setStringParameterNoEscape(name: string, value: any): void;
    setBasicAuth(user: string, password: string): void;
    setAuthenticationProfile(type: string, profile: string): void;
    setMutualAuth(profile: string): void;
    setHttpTimeout(milliseconds: number): void;
    setMIDServer(name: string): void;
    setLogLevel(level: string): void;
    setFollowRedirect(isOn: boolean): void;
    getEndpoint(): string;
    getRequestBody(): string;
    getRequestHeader(name: string): string;
    getRequestHeaders(): Record<string, string>;
    execute(): RESTResponseV2;
    executeAsync(): RESTResponseV2;
  }

  interface RESTResponseV2 {
    getStatusCode(): number;
    getBody(): string;
    getHeader(name: string): string;
    getHeaders(): Record<string, string>;
    getAllHeaders(): any;
    haveError(): boolean;
    getErrorCode(): number;
    getErrorMessage(): string;
    waitForResponse(seconds: number): void;
  }
}
