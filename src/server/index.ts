// The HTTP front end of `loreley serve`: routes, their schemas, and who may call them.

export { startServer } from "./server";
export { defaultTokenFile, readOrMakeToken } from "./token";
