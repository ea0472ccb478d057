#include "experiments/cli/opening.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_fumen.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/progress.hpp"

namespace minolab {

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

void configure_opening(const Arguments& arguments, Json& config) {
    const Field field = read_rules(Node::from_json(config.at("rules"), "config.rules")).field;
    const std::optional<std::string> path = arguments.find("board_file");
    if (path && arguments.has("board")) throw InputError("give either --board or --board-file, not both");
    const std::string text = path ? read_text_file(*path) : arguments.find("board").value_or("");
    if (path && trim(text).empty())
        tell(fmt::format("warning: {} has no rows, so the board is empty", in_quotes(*path)));
    const bool is_fumen = looks_like_fumen(text);
    if (arguments.has("page") && !is_fumen) throw InputError("--page needs a fumen in --board or --board-file");
    const std::size_t page = at_place("--page", [&] { return parse_count(arguments.find("page").value_or("1")); });
    const Board board = at_place(path ? printable(*path) : "--board", [&] {
        return is_fumen ? board_in_fumen(text, page, field) : parse_board(text, field);
    });
    config["board"] = board_text(board, field.width);

    Json& queue = config["queue"];
    const std::optional<std::string> queue_path = arguments.find("queue_file");
    if (queue_path && arguments.has("queue")) throw InputError("give either --queue or --queue-file, not both");
    const std::optional<std::string> pieces = queue_path ? read_text_file(*queue_path) : arguments.find("queue");
    if (!pieces) return;
    std::string letters;
    for (const Piece piece : at_place(printable(queue_path.value_or("--queue")), [&] { return parse_queue(*pieces); }))
        letters += letter_of(piece);
    queue = letters;
}

Opening read_opening(const Json& config, const Field& field) {
    const Json& queue = config.at("queue");
    return {parse_board(config.at("board").get<std::string>(), field),
            queue.is_null() ? std::vector<Piece>{} : parse_queue(queue.get<std::string>())};
}

}  // namespace minolab
