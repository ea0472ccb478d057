#include "experiments/cli/opening.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/formats/board_reader.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/live/vision/field_finder.hpp"
#include "experiments/live/vision/picture_file.hpp"
#include "experiments/live/vision/previews.hpp"
#include "experiments/system/progress.hpp"

namespace minolab {
namespace {

/// The path of --NAME-file, unless --NAME is given instead.
std::optional<std::string> file_for(const Arguments& arguments, const std::string& name) {
    if (arguments.has(name) && arguments.has(name + "_file"))
        throw InputError(fmt::format("give either --{0} or --{0}-file, not both", name));
    return arguments.find(name + "_file");
}

/// Says what it read, since a picture can mislead in ways that text cannot.
BoardReading read_screenshot(const std::string& path, std::string_view bytes, const Rules& rules,
                             const std::optional<vision::Rect>& area) {
    const vision::Picture picture = vision::decode_picture(bytes);
    const vision::Finding found = vision::find_field(picture, vision::hint_for(rules, area));
    const vision::Scene& scene = found.scene;
    if (scene.stack.height() > rules.field.height) {
        throw InputError(fmt::format("its stack is {} rows high, and the board has {}; give a larger --size",
                                     scene.stack.height(), rules.field.height));
    }
    const vision::Previews previews = vision::read_previews(picture, found);
    std::string next;
    for (const vision::Preview& preview : previews.next) next += letter_of(preview.piece);

    BoardReading reading{scene.stack, {}, {}};
    if (scene.piece.exists()) reading.quiz.queue = letter_of(scene.piece.piece()) + next;
    if (previews.held && rules.hold) reading.quiz.held = letter_of(previews.held->piece);
    tell(fmt::format("{}: field at {}; board {}; falling {}{}; next {}{}", printable(path),
                     vision::rect_text(found.grid.area()),
                     vision::is_empty(scene.stack) ? "empty" : board_text(scene.stack, rules.field.width),
                     scene.piece.exists() ? std::string(1, letter_of(scene.piece.piece())) : "none",
                     scene.ghost.exists() ? ", with a ghost" : "", next.empty() ? "not seen" : next,
                     previews.held ? fmt::format("; held {}", letter_of(previews.held->piece)) : ""));
    return reading;
}

std::string text_of_board(const std::string& bytes, const std::string& path) {
    try {
        return text_in(bytes, path) + "\n";
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}; a screenshot must be a PNG or a JPEG", error.what()));
    }
}

BoardReading read_given_board(const Arguments& arguments, const Rules& rules) {
    const std::optional<std::string> path = file_for(arguments, "board");
    const auto limit_for = [](std::string_view start) {
        return vision::is_picture(start) ? vision::kLargestPictureFile : kLargestInput;
    };
    const std::string bytes = path ? read_bytes(*path, limit_for) : arguments.find("board").value_or("");
    const std::string place = path.value_or("--board");
    std::optional<vision::Rect> area;
    if (const auto given = arguments.find("field"))
        area = at_place("--field", [&] { return vision::parse_rect(*given); });
    std::optional<std::size_t> page;
    if (const auto given = arguments.find("page")) page = at_place("--page", [&] { return parse_count(*given); });

    if (path && vision::is_picture(bytes)) {
        if (page) throw InputError("--page is for a fumen, and --board-file is a picture");
        return at_place(printable(place), [&] { return read_screenshot(*path, bytes, rules, area); });
    }
    if (area) throw InputError("--field needs a --board-file that is a PNG or JPEG picture");
    const std::string text = path ? text_of_board(bytes, *path) : bytes;
    BoardReading reading = at_place(place, [&] { return read_board_text(text, rules.field, page); });
    for (const std::string& warning : reading.warnings) tell(fmt::format("warning: {}: {}", place, warning));
    return reading;
}

}  // namespace

std::vector<Flag> opening_flags(const std::string& queue_help) {
    std::vector<Flag> flags = {
        {"board", "TEXT",
         "rows from the top down, split by /, with . for empty and # for filled; or a fumen code or URL"},
        {"board_file", "FILE", "the same from a file, a row a line; or a screenshot of a game, as PNG or JPEG"},
        {"field", "X,Y,WxH", "the field's cells within a screenshot, in pixels, if they are not found"},
        {"page", "N", "the page of a fumen to take the board from (default: 1)"}};
    if (queue_help.empty()) return flags;
    flags.push_back({"queue", "PIECES", queue_help});
    flags.push_back({"queue_file", "FILE", "the same from a file"});
    return flags;
}

Quiz configure_board(const Arguments& arguments, Json& config) {
    const Rules rules = read_rules(Node::from_json(config.at("rules"), "config.rules"));
    const BoardReading reading = read_given_board(arguments, rules);
    config["board"] = board_text(reading.board, rules.field.width);
    config["queue"] = nullptr;
    return reading.quiz;
}

void configure_opening(const Arguments& arguments, Json& config) {
    const Quiz quiz = configure_board(arguments, config);
    if (arguments.has("queue") || arguments.has("queue_file")) {
        const std::optional<std::string> path = file_for(arguments, "queue");
        const std::string text = path ? read_text_file(*path) + "\n" : *arguments.find("queue");
        std::string letters;
        for (const Piece piece : at_place(path.value_or("--queue"), [&] { return parse_queue(text); }))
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
