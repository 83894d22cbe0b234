/**
 * One standard for authors and challengers. Without its first half, authors miss what is then refuted. Without its
 * second, any rewrite differs somehow: challengers freeze the language's own objects, and authors dare change nothing.
 */
export const BEHAVIOUR: string =
  "Behaviour is what a caller of the public interface can rely on: results, their order and rounding, errors, and what " +
  "becomes of its arguments and of the process's state. That holds for empty, huge, negative, repeated, non-ASCII and " +
  "invalid inputs, for a second call after the caller has changed an argument or a result, and for every option and " +
  "extension point that the project documents or tests. Unless the goal says so, it does not cover how internal " +
  "functions call each other, code that overrides or patches those or the language's built-ins, the processor's " +
  "floating-point modes and flags, or an accidental crash or exhaustion of stack or memory that no longer happens.";
