#include "experiments/regret/judging.hpp"

#include <tbb/task_arena.h>

#include <nlohmann/json.hpp>

namespace minolab {

void Judging::advance(Clock::time_point deadline) {
    tbb::task_arena(1).execute([&] {
        while (judged.size() < wanted.size()) {
            const std::uint64_t number = wanted[judged.size()];
            judged.emplace(number, panel_->judge_game(number));
            if (Clock::now() >= deadline) break;
        }
    });
}

Json Judging::recipe() const { return {{"task", "judging"}, {"panel", panel_->plan().to_config()}}; }

Json Judging::save() const { return {{"wanted", wanted}, {"judged", judged}}; }

void Judging::load(const Json& state) {
    state.at("wanted").get_to(wanted);
    state.at("judged").get_to(judged);
}

}  // namespace minolab
