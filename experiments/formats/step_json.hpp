// One step of a death's record: all that the bot knew, and what it did.
#pragma once

#include "experiments/io/json.hpp"
#include "search/game/bot.hpp"
#include "search/game/rules.hpp"

namespace minolab {

struct RecordedStep {
    Position position;
    Action action;
};

Json step_json(const RecordedStep& step, const Rules& rules);
/// The position lacks its seed and its move's number. Throws InputError, or Json::exception.
RecordedStep read_step(const Json& json, const Rules& rules);

}  // namespace minolab
