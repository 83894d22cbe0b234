// Where a commit's time goes.

import * as z from "zod";

/** The check that stores a profile, or says why there is none. */
export const PROFILE = "profile";

const hotSpot = z.strictObject({
  name: z.string(),
  /** From the config's folder. */
  file: z.string(),
  line: z.number(),
  /** Of the time in the editable code. Where the profiler has stacks, what it calls outside that code counts as its own. */
  share: z.number(),
});

export const profileSchema = z.strictObject({
  /** The hottest first. */
  hotSpots: z.array(hotSpot).readonly(),
  /** What the user's own command printed. */
  text: z.string().nullable(),
});

export type HotSpot = z.infer<typeof hotSpot>;
export type Profile = z.infer<typeof profileSchema>;

/** The root's profile beside the best's. Where the best has none, `job` names its nearest ancestor that has. */
export interface ProfileView {
  readonly root: Profile;
  readonly elite: (Profile & { readonly job: number }) | null;
}
