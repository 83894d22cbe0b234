"""Runs one peer on one problem. `npm run bench:peers` starts it and does the evaluating.

The task is the first argument, as JSON. Each line printed is a point to evaluate, which is answered by a line on
standard input; the last line printed gives the version and the CPU time.
"""

import json
import math
import sys
import time
import warnings
from importlib.metadata import version

POPULATION = 25
CRASH_PENALTY = 1e9
# The GP sampler searches an integer value by value, which takes seconds when a tuning problem has many wide ones.
MAX_TUNED_INTEGERS = 1000


def evaluate(values):
    print(json.dumps({"values": values}), flush=True)
    return json.loads(sys.stdin.readline())


def suggest(trial, name, gene, is_tuning):
    if gene["type"] == "bool":
        return trial.suggest_categorical(name, [False, True])
    if gene["type"] == "choice":
        return trial.suggest_categorical(name, gene["values"])
    log = gene.get("log", False)
    if gene["type"] == "int" and is_tuning and gene["max"] - gene["min"] > MAX_TUNED_INTEGERS:
        return round(trial.suggest_float(name, gene["min"], gene["max"], log=log))
    if gene["type"] == "int":
        return trial.suggest_int(name, gene["min"], gene["max"], step=gene.get("step", 1), log=log)
    return trial.suggest_float(name, gene["min"], gene["max"], step=gene.get("step"), log=log)


def prepare_optuna(task):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    options = {"seed": task["seed"]}
    if task["constrained"]:
        options["constraints_func"] = lambda trial: [trial.user_attrs["excess"]]
    # Only TPE models a space whose genes come and go; the GP sampler would draw such genes at random.
    conditions = task.get("conditions", {}) if task["peer"] == "Optuna TPE" else {}
    if task["peer"] == "Optuna TPE":
        sampler = optuna.samplers.TPESampler(multivariate=True, group=bool(conditions), **options)
    elif task["peer"] == "Optuna NSGA-II":
        sampler = optuna.samplers.NSGAIISampler(population_size=POPULATION, **options)
    else:
        import torch

        torch.set_num_threads(1)
        sampler = optuna.samplers.GPSampler(deterministic_objective=not task["noisy"], **options)

    def objective(trial):
        values = dict(task.get("root", {}))
        for name, gene in task["genes"].items():
            if name not in conditions or values[conditions[name][0]] == conditions[name][1]:
                values[name] = suggest(trial, name, gene, "root" in task)
        answer = evaluate(values)
        # Optuna ignores a failed trial and so keeps returning to it. From a poor score or a broken constraint it learns.
        crashed = answer["objectives"] is None
        trial.set_user_attr("excess", 1 if crashed else answer["excess"])
        return task["reference"] if crashed else answer["objectives"]

    study = optuna.create_study(directions=["minimize"] * len(task["reference"]), sampler=sampler)
    if "root" in task:
        study.enqueue_trial(task["root"])
    return "optuna", lambda: study.optimize(objective, n_trials=task["evaluations"])


def decode(gene, unit):
    """The value at a position from 0 to 1, so that pymoo's real-valued operators serve every type and scale."""
    if gene["type"] in ("bool", "choice"):
        values = gene.get("values", [False, True])
        return values[min(int(unit * len(values)), len(values) - 1)]
    low, high = gene["min"], gene["max"]
    value = low * math.pow(high / low, unit) if gene.get("log") else low + unit * (high - low)
    step = gene.get("step", 1 if gene["type"] == "int" else None)
    return value if step is None else low + step * round((value - low) / step)


def prepare_pymoo(task):
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import ElementwiseProblem
    from pymoo.optimize import minimize

    genes, objectives = task["genes"], len(task["reference"])

    class Remote(ElementwiseProblem):
        def _evaluate(self, x, out):
            answer = evaluate({name: decode(gene, float(unit)) for (name, gene), unit in zip(genes.items(), x)})
            crashed = answer["objectives"] is None
            out["F"] = [CRASH_PENALTY] * objectives if crashed else answer["objectives"]
            if task["constrained"]:
                out["G"] = [CRASH_PENALTY if crashed else answer["excess"]]

    problem = Remote(n_var=len(genes), n_obj=objectives, n_ieq_constr=int(task["constrained"]), xl=0.0, xu=1.0)
    budget = ("n_eval", task["evaluations"])
    return "pymoo", lambda: minimize(problem, NSGA2(pop_size=POPULATION), budget, seed=task["seed"])


def main():
    warnings.simplefilter("ignore")
    task = json.loads(sys.argv[1])
    package, run = (prepare_pymoo if task["peer"].startswith("pymoo") else prepare_optuna)(task)
    start = time.process_time()
    run()
    print(json.dumps({"version": version(package), "cpuMs": 1000 * (time.process_time() - start)}), flush=True)


main()
