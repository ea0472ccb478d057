#include "experiments/survival/survival.hpp"

#include "experiments/survival/endurance.hpp"
#include "experiments/survival/guided.hpp"
#include "experiments/survival/splitting.hpp"
#include "search/base/error.hpp"

namespace minolab {

std::unique_ptr<Survival> make_survival(Method method, SharedPlayer player, const Goal& goal,
                                        std::uint64_t death_records, const Guidance& guidance) {
    if (method != Method::Direct && player->setup().bot.outside)
        throw InputError("an outside bot cannot play copies of a game; give --method direct");
    if (method == Method::Guided) return std::make_unique<Guided>(player, goal, guidance);
    if (method == Method::Splitting) return std::make_unique<Splitting>(std::move(player), goal);
    return std::make_unique<Endurance>(std::move(player), goal, std::nullopt, death_records);
}

}  // namespace minolab
