#include "experiments/claims/reproduction.hpp"

#include <nlohmann/json.hpp>

#include "experiments/claims/inquiry.hpp"
#include "experiments/io/text.hpp"

namespace minolab {

// Each is defined in the file of its name in claims/.
// clang-format off
namespace claims::tetrinet { void examine(Inquiry& inquiry); }
namespace claims::heuristic { void examine(Inquiry& inquiry); }
namespace claims::moods { void examine(Inquiry& inquiry); }
namespace claims::dee { void examine(Inquiry& inquiry); }
namespace claims::classic { void examine(Inquiry& inquiry); }
namespace claims::kubisme { void examine(Inquiry& inquiry); }
// clang-format on

namespace {

struct ClaimSubject {
    std::string_view name;
    std::string_view other_names;  ///< Of its bots, split by spaces.
    void (*examine)(Inquiry&);
};

constexpr auto kSubjects = std::to_array<ClaimSubject>({
    {"tetrinet", "dummy ai1 ai2 ai3 ai4", claims::tetrinet::examine},
    {"kubisme", "kubisme-v83", claims::kubisme::examine},
    {"heuristic", "heuristic-slip", claims::heuristic::examine},
    {"moods", "", claims::moods::examine},
    {"dee", "", claims::dee::examine},
    {"classic", "dellacherie bcts dt10 dt20", claims::classic::examine},
});

}  // namespace

std::vector<std::string> subject_names() {
    std::vector<std::string> names(kSubjects.size());
    std::ranges::transform(kSubjects, names.begin(), &ClaimSubject::name);
    return names;
}

std::string find_subject(std::string_view name) {
    for (const ClaimSubject& subject : kSubjects) {
        for (const std::string_view other : split(subject.other_names, " ")) {
            if (!other.empty() && same_name(other, name)) return std::string(subject.name);
        }
    }
    return subject_names()[find_name(name, subject_names(), "subject")];
}

Json reproduce(const std::vector<std::string>& subjects, bool is_quick, Seed seed, Isa isa) {
    Json result = {{"statistics", kStatisticsRevision}, {"claims", Json::array()}, {"games", Json::array()}};
    try {
        for (const std::string& name : subjects) {
            Inquiry inquiry(name, is_quick, seed, isa, result);
            kSubjects[find_name(name, subject_names(), "subject")].examine(inquiry);
        }
    } catch (const Cancelled&) {
        // The claims so far are the result.
    }
    return result;
}

}  // namespace minolab
