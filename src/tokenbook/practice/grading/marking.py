"""Check every copy that every student handed in, and keep the best of each student's."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenbook.locale import _, ngettext
from tokenbook.practice import catalogue
from tokenbook.practice.grading import bare_environment
from tokenbook.practice.grading.copied_solutions import same_as_solution
from tokenbook.practice.grading.platforms import Student
from tokenbook.practice.grading.submissions import Copy, Submission
from tokenbook.practice.running import runner
from tokenbook.practice.verdict import Verdict, lacks_data


@dataclass(frozen=True)
class Part:
    """One student's work on one set of exercises."""

    set_name: str
    verdicts: list[Verdict]
    copy: Copy | None = None  # the one that was graded
    absent: str = ""  # why none was

    @property
    def passed(self) -> int:
        return sum(verdict.status == "passed" for verdict in self.verdicts)


@dataclass(frozen=True)
class Result:
    student: Student
    parts: list[Part]
    notes: list[str]
    remarks: list[str]  # for the teacher alone

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for part in self.parts for verdict in part.verdicts]

    @property
    def total(self) -> int:
        return sum(part.passed for part in self.parts)

    @property
    def possible(self) -> int:
        return sum(not verdict.left_out for verdict in self.verdicts)


def mark(
    submissions: list[Submission],
    sets: list[str],
    *,
    seed: int = 0,
    files: Sequence[Path] = (),  # that hold a teacher's own exercises
    solutions: Mapping[str, list[str]] | None = None,  # the cells of each set's worked solution
    at_once: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    jobs = {
        (copy, name): runner.Job(
            copy.cells, catalogue.of_set(name), copy.path.parent, copy.top, seed, files
        )
        for submission in submissions
        for name in sets
        for copy in submission.copies.get(name, [])
        if not copy.problem
    }
    with tempfile.TemporaryDirectory() as shared:
        for exercise in (exercise for name in sets for exercise in catalogue.of_set(name)):
            lacks_data(exercise, seed)  # downloads it, so that the data folder below is whole
        found = runner.check_all(
            list(jobs.values()),
            environment=bare_environment.make(Path(shared)),
            at_once=at_once,
            on_progress=on_progress,
        )
    parts = {key: Part(key[1], verdicts, key[0]) for key, verdicts in zip(jobs, found, strict=True)}
    return [_result(one, sets, parts, seed, solutions or {}) for one in submissions]


def _result(
    submission: Submission,
    sets: list[str],
    parts: Mapping[tuple[Copy, str], Part],
    seed: int,
    solutions: Mapping[str, list[str]],
) -> Result:
    result = Result(submission.student, [], submission.notes.copy(), [])
    for name in sets:
        copies = submission.copies.get(name, [])
        graded = [parts[copy, name] for copy in copies if not copy.problem]
        best = max(graded, key=lambda part: part.passed, default=None) or _absent(
            name, copies, seed
        )
        result.parts.append(best)
        if best.copy and len(graded) > 1:
            result.notes.append(
                ngettext(
                    "{file} is the best of {n} copy.",
                    "{file} is the best of {n} different copies.",
                    len(graded),
                    file=best.copy.label,
                )
            )
        if best.copy:
            result.remarks.extend(_likeness(best.copy, name, solutions.get(name, [])))
    if others := [name for name in submission.answered_sets() if name not in sets]:
        titles = ", ".join(map(catalogue.title, others))
        result.notes.append(_("Also handed in, but not graded: {titles}.", titles=titles))
    return result


def _absent(name: str, copies: list[Copy], seed: int) -> Part:
    # Translators: {title} is a label such as "lesson 4". It may need a colon before it.
    missing = _("No notebook for {title} was found.", title=catalogue.title(name))
    verdicts = [lacks_data(one, seed) or Verdict(one, "todo") for one in catalogue.of_set(name)]
    return Part(name, verdicts, absent=next((f"{copy.problem}." for copy in copies), missing))


def _likeness(copy: Copy, name: str, solution: list[str]) -> list[str]:
    """It costs no mark: there may be a good reason."""
    remarks = []
    if copy.has_solution_marks:
        remarks.append(
            _("{file} has the `# BEGIN SOLUTION` marks of the course's solutions.", file=copy.label)
        )
    names = [exercise.name for exercise in catalogue.of_set(name)]
    if copied := same_as_solution(copy.cells, solution, names):
        listed = ", ".join(f"`{one}`" for one in copied)
        remarks.append(
            _(
                "The same as the worked solution, apart from names and comments: {names}.",
                names=listed,
            )
        )
    return remarks
