#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/speed/signature.hpp"

namespace minolab::commands::bench {
namespace {

Json run(Json& /*config*/, Session& session) {
    const std::vector<SignedSearch> searches = run_signed_searches(session.isa());
    Json rows = Json::array();
    for (const SignedSearch& search : searches) {
        rows.push_back({{"search", search.name},
                        {"checksum", fmt::format("{:016x}", search.checksum)},
                        {"evaluations", search.evaluations},
                        {"seconds", search.seconds}});
    }
    return {{"signature", fmt::format("{:016x}", signature_of(searches))}, {"rows", std::move(rows)}};
}

std::string text(const Json& result) {
    std::vector<TextRow> rows = {{"search", "checksum", "evaluations", "a second"}};
    for (const Json& row : result["rows"]) {
        rows.push_back({row["search"], row["checksum"], with_commas(row["evaluations"]),
                        brief(row["evaluations"].get<double>() / row["seconds"].get<double>())});
    }
    return text_table(rows, 2) + fmt::format("\nSignature {} ({}).\n", result["signature"].get<std::string>(),
                                             machine_text(result["machine"]));
}

}  // namespace

Command command() {
    return {.name = "bench",
            .summary = "Run fixed searches, and print one signature that is the same on every machine.",
            .examples = {"minolab bench", "minolab bench --isa scalar --threads 1"},
            .run = run,
            .text = text,
            .csv_rows = [](const Json& result) { return result["rows"]; }};
}

}  // namespace minolab::commands::bench
