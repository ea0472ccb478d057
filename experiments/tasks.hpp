// Every kind of task that one MPI rank can hand to another.
#pragma once

#include "experiments/runner/runner.hpp"

namespace minolab {

/// Makes any experiment's task from its recipe.
TaskFactory task_factory();

}  // namespace minolab
