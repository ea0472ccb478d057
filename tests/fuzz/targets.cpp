#include "fuzz/targets.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "experiments/arena/arena.hpp"
#include "experiments/formats/board_reader.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/net_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/live/protocols/blockbattle_bot.hpp"
#include "experiments/live/protocols/tbp_bot.hpp"
#include "experiments/live/tetrinet/client.hpp"
#include "experiments/regret/regret.hpp"
#include "experiments/survival/sweep.hpp"
#include "experiments/system/machine.hpp"
#include "experiments/tuning/tuning.hpp"

namespace minolab::test {
namespace {

void insist(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(promise);
}

Setup plain_setup(const std::string& rules) { return {load_bot("dellacherie").bot, load_rules(rules), {}}; }

/// Several readers see one input, which is refused only if they all refuse it.
template <class... Readers>
void read_by_any(Readers... readers) {
    const auto accepts = [](auto read) {
        try {
            read();
            return 1;
        } catch (const InputError&) {
            return 0;
        }
    };
    if ((accepts(readers) + ...) == 0) throw InputError("refused");
}

void fuzz_board(const std::string& input) {
    const auto as_board = [&](Field field) {
        const Board board = parse_board(input, field);
        insist(parse_board(board_text(board, field.width), field) == board, "a board reads back");
    };
    read_by_any([&] { as_board({4, 4}); }, [&] { as_board({}); }, [&] { parse_queue(input); });
}

void fuzz_fumen(const std::string& input) {
    const std::vector<FumenPage> pages = read_fumen(input);
    FumenWriter writer;
    for (const FumenPage& page : pages) writer.add(page);
    insist(std::ranges::equal(read_fumen(writer.text()), pages, {}, &FumenPage::field, &FumenPage::field),
           "a fumen reads back");
    const Quiz quiz = read_board_text(input, {}, pages.size()).quiz;
    if (!quiz.queue.empty()) parse_queue(quiz.held + quiz.queue);
}

void fuzz_counts(const std::string& input) {
    const auto as_count = [&] {
        const std::uint64_t count = parse_count(input, 0, UINT64_MAX);
        insist(parse_count(with_commas(count), 0, UINT64_MAX) == count, "a count reads back");
    };
    read_by_any(
        as_count, [&] { brief_time(parse_seconds(input)); }, [&] { brief(parse_number(input)); });
}

/// TOML, or mdptetris weights.
void fuzz_weights(const std::string& input) {
    BotSpec bot = read_bot_file({"input", input}).bot;
    read_bot(Node::from_json(bot_json(bot), "config"));
    const std::optional<double> death = std::exchange(bot.search, {}).death;
    bot.search.death = death;
    const Rules rules;
    make_searcher(bot, rules, best_isa())->analyse(GameLoop(rules).start({}).position);
}

void fuzz_rules(const std::string& input) {
    static const BotSpec bot = load_bot("dellacherie").bot;
    const Rules rules = read_rules(Node::from_toml(input, "input"));
    read_rules(Node::from_json(rules_json(rules), "config"));
    const auto searcher = make_searcher(bot, rules, best_isa());
    MatchLoop loop(rules, 8);
    Match match = loop.start({}, std::array{0, 0});
    while (!match.is_over) loop.play_round(std::array{Contender{searcher.get()}}, std::array{&match});
}

/// The file around the state: its encoding, its JSON and its checksum.
void fuzz_checkpoint(const std::string& input) {
    const auto path = std::filesystem::temp_directory_path() / ("minolab-fuzz-" + std::to_string(getpid()));
    const std::shared_ptr<void> removal(nullptr, [&](void*) { std::filesystem::remove(path); });
    std::ofstream(path, std::ios::binary) << input;
    Checkpoint(path, {{"command", "endure"}}).load();
}

std::unique_ptr<Experiment> experiment_named(std::string_view name) {
    static const Setup setup = [] {
        Setup low = plain_setup("guideline");
        low.rules = {};
        low.rules.field = {6, 4};
        low.rules.bag_copies = 1;
        low.rules.hold = true;
        return low;
    }();
    static const auto player = std::make_shared<const Player>(setup, best_isa());
    static const auto lineup = std::make_shared<const Lineup>(
        Tournament{load_rules("tetrinet"), {{"a", setup.bot}, {"b", setup.bot}}, {}, Schedule::RoundRobin, 2, false, 6},
        best_isa());
    const Goal goal{{.pieces = 100'000}, 0.1};
    if (name == "direct") return make_survival(Method::Direct, player, {{.deaths = 2}, 0.1}, 1);
    if (name == "splitting") return make_survival(Method::Splitting, player, goal, 0);
    if (name == "guided") return make_survival(Method::Guided, player, goal, 0, {.ensembles = 2});
    if (name == "sweep")
        return std::make_unique<Sweep>(std::vector{setup}, best_isa(), Method::Direct, Goal{{.pieces = 3}, {}}, 1);
    if (name == "regret")
        return std::make_unique<Regret>(std::vector{PanelPlan{setup, setup, {}}}, std::vector{setup}, best_isa(), 40);
    if (name == "arena") return std::make_unique<Arena>(lineup, ArenaGoal{4, Sprt{}});
    if (name.starts_with("tune")) {
        const TuningPlan plan{setup, static_cast<TuningPlan::Method>(static_cast<unsigned char>(name.back()) % 3),
                              {3},   {.most_pieces = 4},
                              {},    1,
                              9,     4};
        return std::make_unique<Tuning>(plan, Node::from_json(bot_json(setup.bot), "config"), best_isa());
    }
    throw InputError("no such experiment");
}

/// The state behind a correct checksum: a line that names the experiment, and then JSON.
void fuzz_state(const std::string& input) {
    const std::size_t end = std::min(input.find('\n'), input.size());
    const std::unique_ptr<Experiment> experiment = experiment_named(input.substr(0, end));
    if (std::ranges::count(input, '[') + std::ranges::count(input, '{') > 1000)
        throw InputError("a file could not nest so");
    load_state(*experiment, Json::parse(input.substr(end), nullptr, false));
    with_threads(1, [&] {
        for (int step = 0; step < 3 && !experiment->is_finished(); ++step) experiment->step({}, 0);
    });
    experiment->progress();
    experiment->result();
    experiment->save();
}

/// A whole net is too large to mutate well, so an input that ends within its numbers is padded with zeros.
void fuzz_net(const std::string& input) {
    const Net net = read_net(input + std::string(20'000, '\0'));
    insist(read_net(net_bytes(net.shape, net.schooling, net.weights)).shape == net.shape, "a net reads back");
}

void fuzz_tbp(const std::string& input) {
    static const Setup setup = plain_setup("guideline");
    TbpBot bot(setup, best_isa(), 0, 1);
    for (const std::string_view line : split(input, "\n")) bot.hear(line);
}

void fuzz_blockbattle(const std::string& input) {
    static const Setup setup = plain_setup("blockbattle");
    BlockBattleBot bot(setup, best_isa(), 0, true);
    for (const std::string_view line : split(input, "\n")) {
        const bool has_reply = bot.hear(line).reply.has_value();
        insist(has_reply || !line.starts_with("action moves "), "every action is answered");
    }
}

/// Each line is a message, after which a second passes.
void fuzz_tetrinet(const std::string& input) {
    static const Player player({load_bot("ai3").bot, load_rules("tetrinet"), {}}, best_isa());
    tetrinet::Client client({.auto_start = 2}, player.setup().rules, player.bot());
    client.connect({127, 0, 0, 1});
    for (const std::string_view line : split(input, "\n")) {
        client.receive(std::string(line) + tetrinet::kEndOfMessage);
        client.pass(1);
        if (const auto question = client.question())
            client.answer(question->number, question->situation.move_of(player.bot()));
        client.take_output();
        if (client.parting()) return;
    }
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
    static constexpr auto kTargets = std::to_array<FuzzTarget>({
        {"blockbattle", fuzz_blockbattle},
        {"board", fuzz_board},
        {"checkpoint", fuzz_checkpoint},
        {"counts", fuzz_counts},
        {"fumen", fuzz_fumen},
        {"net", fuzz_net},
        {"rules", fuzz_rules},
        {"state", fuzz_state},
        {"tbp", fuzz_tbp},
        {"tetrinet", fuzz_tetrinet},
        {"weights", fuzz_weights},
    });
    return kTargets;
}

}  // namespace minolab::test
