#include "experiments/survival/survival.hpp"

#include "experiments/survival/endurance.hpp"
#include "experiments/survival/splitting.hpp"

namespace minolab {

std::unique_ptr<Survival> make_survival(Method method, SharedPlayer player, const Goal& goal,
                                        std::uint64_t death_records) {
    if (method == Method::Splitting) return std::make_unique<Splitting>(std::move(player), goal);
    return std::make_unique<Endurance>(std::move(player), goal, std::nullopt, death_records);
}

}  // namespace minolab
