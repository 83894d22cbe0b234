// The sandbox of macOS: a profile for sandbox-exec, in which a later rule wins over an earlier one.

import { type Confinement, isWithin } from "./confinement";

/** Through these, another process would start a program, or read the keychain, for the command. */
const SERVICES = [
  "com.apple.coreservices.launchservicesd",
  "com.apple.coreservices.appleevents",
  "com.apple.SecurityServer",
];

export function seatbeltArguments(confinement: Confinement, command: readonly string[]): string[] {
  const { writable, hidden, readable, network } = confinement;
  // Paths are passed as parameters, so no character of theirs can be read as part of the profile.
  const paths = [...new Set([...writable, ...hidden, ...readable])];
  const below = (some: readonly string[]): string =>
    some.map((path) => `(subpath (param "P${paths.indexOf(path)}"))`).join(" ");
  const rule = (action: string, some: readonly string[]): string[] =>
    some.length > 0 ? [`(${action} ${below(some)})`] : [];
  const reopened = [...readable, ...writable].filter((path) => hidden.some((folder) => isWithin(path, folder)));
  const profile = [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    `(allow file-write* (subpath "/dev") ${below(writable)})`,
    ...rule("deny file-read-data file-write*", hidden),
    ...rule("allow file-read-data", reopened),
    ...rule(
      "allow file-write*",
      reopened.filter((path) => writable.includes(path)),
    ),
    ...(network
      ? []
      : [
          `(deny mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(" ")})`,
          "(deny network-outbound)",
          `(allow network-outbound (remote ip "localhost:*") ${below(writable)})`,
        ]),
  ];
  return [...paths.flatMap((path, index) => ["-D", `P${index}=${path}`]), "-p", profile.join("\n"), ...command];
}
