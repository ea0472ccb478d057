// The deaths that a run kept: their last boards, their worst moves, and a replay of each.
#pragma once

#include "reports/data/source.hpp"
#include "reports/page/section.hpp"

namespace minolab::reports {

void add_deaths(const Json& result, const ReportOptions& options, Section& section);

}  // namespace minolab::reports
