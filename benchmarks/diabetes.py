"""The diabetes screen on real tables, through the command: python benchmarks/diabetes.py DATA [--speed] [--model DIR]

DATA holds labs/nhanes-dev.csv and labs/checkup-gbk.csv. A third of each, by a hash of the id, is the sealed part.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
import zlib
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from dxgraph.metrics import binary

Rows = list[dict[str, str]]
# The Chinese header, the factor, and the decimals that a Chinese lab prints.
SI = {
    "BMI (kg/m2)": ("体重指数", 1, 2),
    "ALT (U/L)": ("谷丙转氨酶", 1, 0),
    "AST (U/L)": ("谷草转氨酶", 1, 0),
    "Albumin (g/dL)": ("白蛋白", 10, 1),
    "Total bilirubin (mg/dL)": ("总胆红素", 17.104, 1),
    "Creatinine (mg/dL)": ("肌酐", 88.42, 1),
    "BUN (mg/dL)": ("尿素", 1 / 2.8, 2),
    "Total cholesterol (mg/dL)": ("总胆固醇", 1 / 38.67, 2),
    "Triglycerides (mg/dL)": ("甘油三酯", 1 / 88.57, 2),
    "LDL (mg/dL)": ("低密度脂蛋白胆固醇", 1 / 38.67, 2),
    "HDL (mg/dL)": ("高密度脂蛋白胆固醇", 1 / 38.67, 2),
}
FOUR = ("BMI (kg/m2)", "Total bilirubin (mg/dL)", "Creatinine (mg/dL)", "BUN (mg/dL)")


def read(path: Path, encoding: str = "utf-8") -> Rows:
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


def write(rows: Rows, path: Path, encoding: str = "utf-8") -> Path:
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def in_si(row: dict[str, str]) -> dict[str, str]:
    person = {"id": row["id"], "年龄": row["age"], "性别": {"male": "男", "female": "女"}[row["sex"]]}
    return person | {name: row[us] and f"{float(row[us]) * factor:.{n}f}" for us, (name, factor, n) in SI.items()}


def screen(table: Path, output: Path, *options: str) -> str:
    """Runs the command, and says what it took. Memory is the peak sum over its processes."""
    before, started, peak = os.times(), time.perf_counter(), 0
    command = [sys.executable, "-m", "dxgraph", "diabetes", str(table), "-o", str(output), *options]
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"Failed: {' '.join(command)}")
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{time.perf_counter() - started:.1f} s, {cpu:.1f} CPU s, {peak / 1e6:.0f} MB"


def report(name: str, table: Path, labels: list[bool], scratch: Path, options: list[str]) -> np.ndarray:
    screen(table, scratch / "out.jsonl", "--workers", "1", *options)
    results = [json.loads(line) for line in (scratch / "out.jsonl").read_text("utf-8").splitlines()]
    risks, thresholds = (np.array([row[field] for row in results], float) for field in ("risk", "threshold"))
    sealed = np.array([zlib.crc32(row["id"].encode()) % 3 == 0 for row in results])
    for part, rows in (("all", sealed | ~sealed), ("open", ~sealed), ("sealed", sealed)):
        scored = rows & ~np.isnan(risks)
        truth, risk = np.array(labels, int)[scored], risks[scored]
        referral = binary.decisions(truth, risk >= thresholds[scored])
        print(
            f"{name:<22}{part:<7} coverage {scored.sum() / rows.sum():.4f}  AUC {binary.auc(truth, risk):.4f}  "
            f"calibration {binary.calibration_error(truth, risk):.4f}  sensitivity {referral.recall:.3f}  "
            f"specificity {referral.specificity:.3f}  mean risk {risk.mean():.3f}  cases {truth.sum()}/{len(truth)}"
        )
    report_ages(results, np.array(labels, int))
    return risks


def report_ages(results: list[dict], labels: np.ndarray) -> None:
    """Referral by the risk alone. The share referred then adds those whom their glucose refers."""
    risks, thresholds, ages, stated, referred = (
        np.array([row[field] for row in results], float)
        for field in ("risk", "threshold", "age", "sensitivity", "refer")
    )
    for band, rows in (("under 40", ages < 40), ("40 to 59", (ages >= 40) & (ages < 60)), ("from 60", ages >= 60)):
        if (scored := rows & ~np.isnan(risks)).any():
            truth, reached = labels[scored], risks[scored] >= thresholds[scored]
            print(
                f"{'':<22}{band:<9} stated {stated[scored].mean():.2f}  "
                f"sensitivity {binary.decisions(truth, reached).recall:.3f}  referred {reached.mean():.3f}  "
                f"with glucose {referred[scored].mean():.3f}  cases {truth.sum()}/{len(truth)}"
            )


def accuracy(folder: Path, scratch: Path, options: list[str]) -> None:
    people = read(folder / "nhanes-dev.csv")
    labels = [row["diabetes"] == "1" for row in people]
    risks = report("NHANES", folder / "nhanes-dev.csv", labels, scratch, options)
    for name, gone in (("no age or sex", ("age", "sex")), ("four columns out", FOUR)):
        fewer = [{column: cell for column, cell in row.items() if column not in gone} for row in people]
        report(name, write(fewer, scratch / "fewer.csv"), labels, scratch, options)
    again = report(
        "SI, rounded, no units", write(list(map(in_si, people)), scratch / "si.csv", "gbk"), labels, scratch, options
    )
    print(f"Largest change of risk in SI: {np.nanmax(abs(risks - again)):.4f}")
    diabetic = [float(row["血糖"]) >= 7 for row in read(folder / "checkup-gbk.csv", "gbk")]
    report("Chinese check-ups", folder / "checkup-gbk.csv", diabetic, scratch, options)


def speed(folder: Path, scratch: Path, options: list[str]) -> None:
    people = islice(cycle(read(folder / "nhanes-dev.csv")), 100_000)
    table = write([row | {"id": str(place)} for place, row in enumerate(people)], scratch / "many.csv")
    for suffix in (".jsonl", ".csv"):
        print(f"100,000 rows to {suffix}: {screen(table, scratch / f'out{suffix}', *options)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--speed", action="store_true", help="time 100,000 rows instead")
    arguments, for_the_command = parser.parse_known_args()
    with TemporaryDirectory() as temporary:
        (speed if arguments.speed else accuracy)(arguments.data / "labs", Path(temporary), for_the_command)
