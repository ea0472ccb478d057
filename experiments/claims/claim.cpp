#include "experiments/claims/claim.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace minolab {

std::string_view name_of(Verdict verdict) {
    return std::array{"holds", "fails", "undecided"}[static_cast<int>(verdict)];
}

Verdict Expected::judge(const Estimate& measured) const {
    if (measured.high < low || measured.low > high) return Verdict::Fails;
    // An interval much wider than the author's would meet it whatever the truth.
    const bool is_telling = is_estimate && measured.relative_half_width() <= 0.5;
    return is_telling || (low <= measured.low && measured.high <= high) ? Verdict::Holds : Verdict::Undecided;
}

Json Claim::json() const {
    return {{"name", name},
            {"published", figure ? Json(*figure) : Json(words)},
            {"measured", rounded_json(measured.number())},
            {"interval", measured.interval_json()},
            {"verdict", name_of(is_recalled ? Verdict::Undecided : expected.judge(measured))},
            {"quantity", quantity},
            {"expected", Json::array({rounded_json(expected.low), rounded_json(expected.high)})},
            {"note", note},
            {"timed", is_timed},
            {"recalled", is_recalled}};
}

}  // namespace minolab
