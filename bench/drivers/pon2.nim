# Lists all solutions with pon2: an Ishikawa Puyo link a line in, and the number
# of solutions and the CPU seconds out. pon2 has two solvers. The one for several
# threads searches equal positions after four moves only once, which makes it the
# cheaper of the two from six pairs on.
import std/[posix, strutils]
import pon2/core
import pon2/app/solve as threaded
import pon2/private/app/solve as single

proc cpuTime(): float =
  ## The seconds of all threads; the standard library's counts only the caller's.
  var now: Timespec
  doAssert clock_gettime(CLOCK_PROCESS_CPUTIME_ID, now) == 0
  now.tv_sec.float + now.tv_nsec.float * 1e-9

for line in stdin.lines:
  let puzzle = line.split('?')[1].parseNazoPuyo(IshikawaPuyo).get
  let steps = puzzle.puyoPuyo.steps
  let start = cpuTime()
  var solutions = newSeq[Solution]()
  if steps.len >= 6:
    solutions = puzzle.solve
  else:
    SolveNode.init(puzzle).solveSingleThread(solutions, steps.len, true, puzzle.goal, steps, checkPruneFirst = true)
  echo solutions.len, " ", cpuTime() - start
