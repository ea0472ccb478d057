#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/live/screen/operator.hpp"
#include "experiments/live/vision/picture_file.hpp"
#include "experiments/system/progress.hpp"

namespace minolab::commands::screen {
namespace {

using namespace minolab::screen;

constexpr std::array kEndings = {"it had its lines", "the time was up", "the game was over, or stood still",
                                 "the window closed", "it was interrupted"};

Json title_flag(std::string_view text) {
    if (trim(text).empty()) throw InputError("the title is empty");
    return text;
}
Json keys_flag(std::string_view text) { return keys_text(parse_keys(text)); }
Json field_flag(std::string_view text) { return vision::rect_text(vision::parse_rect(text)); }

/// What the command line leaves open, the profile may say.
void configure(const Arguments& arguments, Json& config) {
    if (const std::optional<std::string> path = arguments.find("profile")) {
        const Node profile = Node::from_toml(read_text_file(*path), *path);
        profile.allow_only({"window", "keys", "field"});
        for (const auto& [key, parse] :
             {std::pair{"window", &title_flag}, {"keys", &keys_flag}, {"field", &field_flag}}) {
            const std::optional<Node> given = profile.find(key);
            const Json value = given ? given->parse_with(parse) : Json();
            if (config[key].is_null()) config[key] = value;
        }
    }
    if (config["window"].is_null()) throw InputError("screen needs --window TITLE, or a part of the title");
    if (config["keys"].is_null()) config["keys"] = keys_flag("left=Left,right=Right,turn=Up,drop=space");
    if (arguments.has("frame") && !vision::has_picture_files())
        at_place("--frame", [] { return vision::encode_picture({}); });
    // A bot's weights need the points of its own rules, but few games have another board than the classic one.
    const Setup own = resolve_setups(arguments).front();
    const Setup classic = Setup::from_config(config);
    const bool fits =
        own.rules.field.width == classic.rules.field.width && own.rules.field.height >= classic.rules.field.height;
    config.update(fitted_to_screen(fits ? own : classic, parse_keys(config["keys"].get<std::string>())).to_config());
}

/// A failure here must not lose the result.
void save_frame(Operator& playing, Session& session) {
    const std::optional<std::string> path = session.arguments().find("frame");
    if (!path) return;
    try {
        const vision::Picture frame = playing.lookout().annotated_frame();
        if (frame.pixels.empty()) throw std::runtime_error("--frame: the window was never seen");
        write_atomically(*path, vision::encode_picture(frame));
    } catch (const std::runtime_error& error) {
        tell(error.what());
        session.fail();
    }
}

Errand errand_of(const Json& config, const Arguments& arguments) {
    Errand errand{.keys = parse_keys(config["keys"].get<std::string>()),
                  .records = arguments.has("record") || arguments.has("report")};
    if (!config["field"].is_null()) errand.field = vision::parse_rect(config["field"].get<std::string>());
    if (!config["lines"].is_null()) errand.lines = config["lines"].get<std::uint64_t>();
    if (!config["time"].is_null()) errand.seconds = config["time"].get<double>();
    return errand;
}

Json run(Json& config, Session& session) {
    const Player player(Setup::from_config(config), session.isa());
    Errand errand = errand_of(config, session.arguments());
    ProgressLine progress({0, "lines"}, errand.seconds);
    errand.on_piece = [&](const Ledger& ledger) { progress.update({1.0 * ledger.lines(), "lines"}); };
    const std::unique_ptr<Window> window = open_x11_window(config["window"], errand.keys);
    Operator playing(*window, player, errand, session.isa(), tbb::this_task_arena::max_concurrency());
    Ending ending{};
    try {
        ending = playing.play();
    } catch (const InputError& error) {
        save_frame(playing, session);
        throw InputError(
            fmt::format("in the window {}: {}", in_quotes(config["window"].get<std::string>()), error.what()));
    }
    save_frame(playing, session);

    const Ledger& ledger = playing.ledger();
    const Lookout& lookout = playing.lookout();
    const Controls& controls = playing.controls();
    const bool has_seen = lookout.frames() > 0;
    const Turning& turning = controls.turning;
    Json result = {
        {"repeatable", false},
        {"lines", ledger.lines()},
        {"pieces", ledger.pieces()},
        {"misdrops", ledger.misdrops()},
        {"corrections", playing.corrections()},
        {"garbage_rows", ledger.garbage_rows()},
        {"frames", lookout.frames()},
        {"ms_per_frame", has_seen ? Json(1000 * lookout.seconds_reading() / lookout.frames()) : Json()},
        {"ended", kEndings[static_cast<int>(ending)]},
        {"field", has_seen ? Json(vision::rect_text(lookout.grid().area())) : Json()},
        {"turn", turning.knows_sense() ? Json(turning.is_clockwise() ? "clockwise" : "anticlockwise") : Json()},
        {"rows_per_second", controls.gravity.is_known() ? Json(controls.gravity.rows_a_second()) : Json()},
        {"ms_per_key", has_seen ? Json(2000 * controls.pace.stroke()) : Json()},
        {"board", board_text(ledger.stack(), player.setup().rules.field.width)}};
    if (const Json record = ledger.record(); !record.is_null()) result["record"] = record;
    return result;
}

std::string text(const Json& result) {
    std::vector<TextRow> rows;
    for (const char* key : {"lines", "pieces", "misdrops", "corrections"})
        rows.push_back({key, with_commas(result[key])});
    if (result["garbage_rows"] != 0) rows.push_back({"garbage rows", with_commas(result["garbage_rows"])});
    if (!result["field"].is_null()) rows.push_back({"field", result["field"]});
    if (!result["turn"].is_null()) rows.push_back({"turn", result["turn"]});
    rows.push_back({"gravity, rows/s", brief_or_dash(result["rows_per_second"])});
    rows.push_back({"ms a key", brief_or_dash(result["ms_per_key"])});
    rows.push_back({"ms a frame", brief_or_dash(result["ms_per_frame"])});
    return fmt::format("{}\n\n{}\nPlayed {} for {}, until {}.\n", setup_text(result["config"]), text_table(rows, 1),
                       in_quotes(result["config"]["window"].get<std::string>()), brief_time(result["seconds"]),
                       result["ended"].get<std::string>());
}

}  // namespace

Command command() {
    return {.name = "screen",
            .summary = "Play another program's game in an X11 window, by reading its pixels and pressing its keys.",
            .examples =
                {"minolab screen --window LTris --keys left=Left,right=Right,turn=Up,down=Down,drop=space --lines 200",
                 "minolab screen --window Quadrapassel --bot heuristic --time 5m --record game.json"},
            .setups = Setups::One,
            .live_rules = "classic",
            .flags = {{"window", "TITLE", "the game's window, by its title or a part of it", title_flag},
                      {"keys", "ACTION=KEY,...",
                       "X11's names of the keys for left, right, turn, turn-back, down, drop and hold\n(default: "
                       "left=Left,right=Right,turn=Up,drop=space)",
                       keys_flag},
                      {"lines", "N", "stop after this many lines (default: play until the game is over)", count_flag},
                      {"time", "T", "stop after this long", time_flag},
                      {"field", "X,Y,WxH", "the field's cells within the window, in pixels, if they are not found",
                       field_flag},
                      {"profile", "FILE", "a TOML file with window, keys and field"},
                      {"record", "FILE", "save the result with every move, for watch and report"},
                      {"frame", "FILE.png", "save the last frame, with what was read drawn over it"}},
            .configure = configure,
            .run = run,
            .text = text};
}

}  // namespace minolab::commands::screen
