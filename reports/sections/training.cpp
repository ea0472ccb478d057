// A training run: its learning curve, and its validation.
#include "reports/sections/sections.hpp"

namespace minolab::reports {

void describe_training(const Json& result, const ReportOptions& /*options*/, Section& section) {
    if (!result["curve"].is_list()) throw UnusableFile("it has no curve");
    const Json validation = result["validation"];
    const double kept = result["net"]["samples"].number();
    const Axis samples{"Samples learnt", Spacing::Log};
    Chart lives{samples, {"Strength (lines a death)", Spacing::Log}};
    Chart errors{samples, {"Root mean square error (nats)", Spacing::FromZero}};
    for (const Json& point : result["curve"].items()) {
        const double done = point["samples"].number();
        if (done == 0) continue;
        lives.series_named("the net so far").points.push_back(point_at(done, Estimate::read(point, "lines_per_death")));
        errors.series_named("error").points.push_back({done, point["error"].number()});
    }

    if (!lives.series.empty()) {
        const double start = result["curve"].at(0)["lines_per_death"].number();
        const std::vector<Point>& points = lives.series[0].points;
        lives.series.push_back(
            {"the start", Mark::Guide, {{points.front().x / 1.2, start}, {points.back().x * 1.2, start}}});
    }

    if (result["diverged"].is_true())
        section.warnings.emplace_back("Training diverged, and the best net before that is kept.");
    if (validation.exists()) {
        section.sentences.push_back(fmt::format("The net of {} has {} in unseen games. The start has {}.",
                                                counted(kept, "sample"), strength_of(validation),
                                                strength_of(result["curve"].at(0))));
        lives.series_named("validation", Mark::Dots)
            .points.push_back(point_at(kept, Estimate::read(validation, "lines_per_death")));
    } else {
        section.warnings.push_back(unvalidated(result, "net"));
        if (const std::vector<Json> curve = result["curve"].items(); curve.size() > 1) {
            section.sentences.push_back(fmt::format("After {}, the net has {}. The start has {}.",
                                                    counted(curve.back()["samples"].number(), "sample"),
                                                    strength_of(curve.back()), strength_of(curve[0])));
        }
    }
    section.add("Learning curve",
                "Each point is a guided estimate at one ply. The validation's games took no part in choosing the net.",
                lives);
    section.add("Error", "How far the net's safeties are from those that one more move finds.", errors);
}

}  // namespace minolab::reports
