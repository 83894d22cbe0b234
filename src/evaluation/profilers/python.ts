import { delimiter } from "node:path";
import * as z from "zod";
import { parseJson } from "../../agents";
import type { Profiler } from "./profiler";

/**
 * Not cProfile, which pytest-benchmark switches off while it measures, and which inflates small functions. A thread
 * samples the interpreter's own stacks. Python loads this file by its name, in place of one that the project may have.
 */
const SITECUSTOMIZE = `
import atexit, importlib.machinery, importlib.util, json, os, sys, _thread, time

HERE = os.path.dirname(__file__)

def start():
    spent = {}
    path = os.path.join(HERE, "%d-%d.out" % (os.getpid(), time.time_ns()))
    lock = _thread.allocate_lock()

    def write():
        with lock, open(path + ".part", "w") as file:
            json.dump(list(spent.copy().items()), file)
            file.close()
            os.replace(path + ".part", path)

    def sample(now=time.perf_counter, sleep=time.sleep):
        last = written = now()
        while True:
            sleep(0.002)
            elapsed, last = now() - last, now()
            for thread, frame in sys._current_frames().items():
                if thread == _thread.get_ident() or frame.f_code.co_name in ("wait", "select", "_wait_for_tstate_lock"):
                    continue
                stack = []
                while frame and len(stack) < 40:
                    code = frame.f_code
                    stack.append((getattr(code, "co_qualname", code.co_name), code.co_filename, code.co_firstlineno))
                    frame = frame.f_back
                spent[tuple(stack)] = spent.get(tuple(stack), 0) + elapsed * 1000
            if last - written > 1:
                write()
                last = written = now()

    _thread.start_new_thread(sample, ())
    return write

def restart():
    global write
    write = start()

sys.setswitchinterval(0.001)
restart()
atexit.register(lambda: write())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=restart)

other = importlib.machinery.PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != HERE])
if other:
    other.loader.exec_module(importlib.util.module_from_spec(other))
`;

const stacksSchema = z.array(z.tuple([z.array(z.tuple([z.string(), z.string(), z.number()])), z.number()]));

export const python: Profiler = {
  files: { "sitecustomize.py": SITECUSTOMIZE },
  variables: (dir, { PYTHONPATH }) => ({
    PYTHONPATH: PYTHONPATH ? dir + delimiter + PYTHONPATH : dir,
    LORELEY_PROFILER: dir,
  }),
  // A command that sets the path itself would drop the profiler's folder from it.
  rewrite: (line) =>
    line.replace(/\bPYTHONPATH=/g, (name) =>
      process.platform === "win32" ? `${name}%LORELEY_PROFILER%;` : `${name}"$LORELEY_PROFILER":`,
    ),
  read: (text) =>
    (parseJson(text, stacksSchema) ?? []).map(([frames, ms]) => ({
      frames: frames.map(([name, file, line]) => ({ name, place: { file, line } })),
      ms,
    })),
};
