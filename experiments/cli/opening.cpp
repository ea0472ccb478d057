#include "experiments/cli/opening.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/board_reader.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/progress.hpp"

namespace minolab {
namespace {

/// The place to name in errors, and the text of --NAME or of --NAME-file.
std::pair<std::string, std::string> text_or_file(const Arguments& arguments, const std::string& name) {
    const std::optional<std::string> path = arguments.find(name + "_file");
    if (!path) return {"--" + name, arguments.find(name).value_or("")};
    if (arguments.has(name)) throw InputError(fmt::format("give either --{0} or --{0}-file, not both", name));
    return {*path, read_text_file(*path) + "\n"};
}

}  // namespace

std::vector<Flag> opening_flags(const std::string& queue_help) {
    std::vector<Flag> flags = {
        {"board", "TEXT",
         "rows from the top down, split by /, with . for empty and # for filled; or a fumen code or URL"},
        {"board_file", "FILE", "the same from a file, a row a line"},
        {"page", "N", "the page of a fumen to take the board from (default: 1)"}};
    if (queue_help.empty()) return flags;
    flags.push_back({"queue", "PIECES", queue_help});
    flags.push_back({"queue_file", "FILE", "the same from a file"});
    return flags;
}

Quiz configure_board(const Arguments& arguments, Json& config) {
    const Field field = read_rules(Node::from_json(config.at("rules"), "config.rules")).field;
    const auto [place, text] = text_or_file(arguments, "board");
    std::optional<std::size_t> page;
    if (const auto given = arguments.find("page")) page = at_place("--page", [&] { return parse_count(*given); });
    const BoardReading reading = at_place(place, [&, &text = text] { return read_board_text(text, field, page); });
    for (const std::string& warning : reading.warnings) tell(fmt::format("warning: {}: {}", place, warning));
    config["board"] = board_text(reading.board, field.width);
    config["queue"] = nullptr;
    return reading.quiz;
}

void configure_opening(const Arguments& arguments, Json& config) {
    const Quiz quiz = configure_board(arguments, config);
    if (arguments.has("queue") || arguments.has("queue_file")) {
        const auto [place, text] = text_or_file(arguments, "queue");
        std::string letters;
        for (const Piece piece : at_place(place, [&text = text] { return parse_queue(text); }))
            letters += letter_of(piece);
        config["queue"] = letters;
        return;
    }
    if (!quiz.queue.empty()) config["queue"] = quiz.queue;
    if (quiz.held.empty() || arguments.has("held")) return;
    if (config.contains("held") && config["rules"]["hold"] == true) {
        config["held"] = quiz.held;
    } else {
        tell(fmt::format("warning: the quiz's held {} is left out; only analyse takes it, under rules with a hold",
                         quiz.held));
    }
}

Opening read_opening(const Json& config, const Field& field) {
    const Json& queue = config.at("queue");
    return {parse_board(config.at("board").get<std::string>(), field),
            queue.is_null() ? std::vector<Piece>{} : parse_queue(queue.get<std::string>())};
}

}  // namespace minolab
