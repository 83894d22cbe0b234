// What passes between the editor's extension host and the thread that works for it.
import type { ErrorReport, Experiment, ModelAnswer, ModelQuestion, Request, Status } from "../../contract";
import type { Notice } from "../../scheduler";
import type { RunOptions } from "../run";

export type Task =
  | {
      readonly kind: "run";
      readonly experiment: Experiment;
      readonly options: Omit<RunOptions, "askModel">;
      readonly hasModel: boolean;
    }
  | { readonly kind: "rebuild"; readonly experiment: Experiment };

export type ToThread =
  | { readonly type: "request"; readonly request: Request }
  | { readonly type: "model-answer"; readonly id: number; readonly answer: ModelAnswer };

export type FromThread =
  | { readonly type: "started" }
  | { readonly type: "notice"; readonly notice: Notice }
  | { readonly type: "model-question"; readonly id: number; readonly question: ModelQuestion }
  | { readonly type: "model-question-withdrawn"; readonly id: number }
  | { readonly type: "finished"; readonly status: Status }
  | { readonly type: "failed"; readonly error: ErrorReport };
